import java.util.Arrays;
import java.util.SplittableRandom;

/** Another thread keeps replacing objects with ones of other classes and sizes that give the same results. */
public class RacingLinks {
    interface Amount {
        int value();
    }

    record Plain(int value) implements Amount {}

    record Listed(int[] copies) implements Amount {
        @Override
        public int value() {
            return copies[copies.length - 1];
        }
    }

    record Spelt(String marks) implements Amount {
        @Override
        public int value() {
            return marks.charAt(marks.length() - 1);
        }
    }

    static final class Account {
        Amount amount;
        int total;
    }

    static volatile boolean isOver;

    public static void main(String[] args) throws InterruptedException {
        SplittableRandom random = new SplittableRandom(3);
        Account[] accounts = new Account[20_000];
        for (int i = 0; i < accounts.length; i++) {
            accounts[i] = new Account();
            accounts[i].amount = amount(i % 100, random);
        }
        Thread racer = new Thread(() -> {
            while (!isOver) {
                int i = random.nextInt(accounts.length);
                accounts[i].amount = amount(i % 100, random);
            }
        });
        racer.start();
        for (int round = 0; round < 20; round++) {
            Arrays.stream(accounts).parallel().forEach(account -> account.total += account.amount.value());
        }
        isOver = true;
        racer.join();
        System.out.println(Arrays.hashCode(Arrays.stream(accounts).mapToInt(account -> account.total).toArray()));
    }

    static Amount amount(int value, SplittableRandom random) {
        int[] copies = new int[random.nextInt(50) == 0 ? 600 + random.nextInt(2000) : 1 + random.nextInt(4)];
        Arrays.fill(copies, value);
        return switch (random.nextInt(3)) {
            case 0 -> new Plain(value);
            case 1 -> new Listed(copies);
            default -> new Spelt(Character.toString(value).repeat(copies.length));
        };
    }
}

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Reading and making strings. */
public class Text {
    static final int N = 2_000;

    public static void main(String[] args) {
        String[] words = {"alpha", " Beta ", "gamma,delta,42", "", "-1234", "caf\u00e9", "\u20ac5 \ud83d\ude00"};
        run("search", i -> {
            String word = words[i % 7];
            return word.indexOf("ta") + word.lastIndexOf('a') * 9L + (word.endsWith("a") ? 99 : 0)
                    + word.compareTo(words[i % 5]) + word.codePointCount(0, word.length());
        });
        run("case", i -> words[i % 6].toUpperCase().hashCode() + words[i % 6].toLowerCase(Locale.ROOT).hashCode()
                + (words[i % 6].equalsIgnoreCase("ALPHA") ? 1 : 0));
        run("trim", i -> words[i % 7].strip().repeat(i % 3).replace("a", "bb").hashCode()
                + (words[i % 7].isBlank() ? 1 : 0));
        run("concatenate", i -> ("item " + i + ':' + words[i % 7] + (i * 7_777_777_777L) + (i % 2 == 0)).hashCode());
        run("real", i -> ("x=" + i / 7.0 + " " + i * 0.3f).hashCode());
        run("builder", i -> {
            StringBuilder text = new StringBuilder();
            for (int k = 0; k < i % 9; k++) text.append(k).append(words[k % 7]).append(',');
            return text.insert(0, "<").reverse().deleteCharAt(0).toString().hashCode();
        });
        run("parse", i -> Integer.parseInt(Integer.toString(i * 31 - 999)) + Long.parseLong(Long.toHexString(i), 16)
                + Integer.toBinaryString(i).length() + Integer.toString(i, 7).hashCode());
        run("parse real", i -> Double.doubleToLongBits(Double.parseDouble(i + ".25")));
        run("split", i -> words[i % 7].split(",").length + words[i % 7].split(" ")[0].length());
        run("join", i -> String.join("-", words[i % 7], words[i % 3]).hashCode()
                + new StringJoiner(",", "[", "]").add(words[i % 4]).toString().hashCode());
        run("characters", i -> {
            char c = (char) (i % 600);
            return Character.toUpperCase(c) + (Character.isLetterOrDigit(c) ? 1 : 0) + Character.digit(c, 16)
                    + (Character.isWhitespace(c) ? 2 : 0);
        });
        run("sorted letters", i -> {
            char[] letters = words[i % 7].toCharArray();
            Arrays.sort(letters);
            return new String(letters).hashCode();
        });
        run("default bytes", i -> Arrays.hashCode(("item " + i).getBytes()));
        run("bytes", i -> {
            byte[] bytes = words[i % 7].getBytes(StandardCharsets.UTF_8);
            return Arrays.hashCode(bytes) + new String(bytes, StandardCharsets.UTF_8).length();
        });
        run("late wide text", i -> Character.toUpperCase((char) (i / 7)) + ("a" + (char) (i / 7)).hashCode());
        run("base 64", i -> Base64.getEncoder().encodeToString(new byte[] {(byte) i, 7, (byte) (i >> 3), 1}).hashCode());
        run("chars", i -> words[i % 7].chars().filter(Character::isLetter).count());
        run("switch", i -> switch (words[i % 7]) {
            case "alpha" -> 1;
            case "", "-1234" -> i;
            default -> 3;
        });
        run("toString", i -> (new Entry(i, words[i % 7]) + Arrays.toString(new int[] {i, 2}) + List.of(i)).hashCode());
    }

    record Entry(int key, String value) {}

    static void run(String name, IntToLongFunction item) {
        System.out.println(name + " " + Arrays.hashCode(IntStream.range(0, N).parallel().mapToLong(item).toArray()));
    }
}

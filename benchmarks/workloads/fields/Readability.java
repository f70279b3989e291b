import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Text: the Flesch reading ease of each of many reviews, from its sentences, words and syllables. */
public class Readability extends Workload {
    private static final String[] WORDS = ("the a and it was is not very but with for this that battery screen "
            + "delivery arrived quickly excellent disappointing comfortable recommend quality price broke after two "
            + "weeks would buy again customer service unbelievable instructions assembly straightforward colour "
            + "smaller than expected I My Unfortunately Overall 5 10/10").split(" ");

    private final List<String> reviews = new ArrayList<>();
    private double[] ease;

    Readability(boolean large) {
        SplittableRandom random = new SplittableRandom(23);
        for (int i = 0; i < (large ? 1_500_000 : 40_000); i++) {
            StringBuilder review = new StringBuilder();
            for (int words = 10 + random.nextInt(80); words > 0; words--) {
                review.append(WORDS[random.nextInt(WORDS.length)]);
                review.append(words == 1 || random.nextInt(12) == 0 ? ". " : " ");
            }
            reviews.add(review.toString());
        }
    }

    @Override
    void reset() {
        ease = null;
    }

    @Override
    void run() {
        ease = reviews.parallelStream().mapToDouble(Readability::readingEase).toArray();
    }

    private static double readingEase(String text) {
        int sentences = 0;
        int words = 0;
        int syllables = 0;
        boolean inWord = false;
        boolean afterVowel = false;
        for (int i = 0; i < text.length(); i++) {
            char c = Character.toLowerCase(text.charAt(i));
            boolean letter = Character.isLetter(c);
            boolean vowel = "aeiouy".indexOf(c) >= 0;
            if (letter && !inWord) {
                words++;
            }
            if (vowel && !afterVowel) {
                syllables++;
            }
            if (c == '.' || c == '!' || c == '?') {
                sentences++;
            }
            inWord = letter;
            afterVowel = vowel;
        }
        return words == 0 ? 0 : 206.835 - 1.015 * words / Math.max(1, sentences) - 84.6 * syllables / words;
    }

    @Override
    void digest(Digest digest) {
        digest.add(ease);
    }

    public static void main(String[] args) {
        launch(args, Readability::new);
    }
}

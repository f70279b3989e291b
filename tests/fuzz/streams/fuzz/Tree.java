package fuzz;

import java.util.ArrayList;
import java.util.List;

/**
 * Part of a program.
 *
 * @param rule the rule that it expands, or null for plain text
 * @param simplest what a shrinker may put in its place, or null
 */
record Tree(String rule, String text, List<Tree> parts, Tree simplest) {
    static Tree of(String text) {
        return new Tree(null, text, List.of(), null);
    }

    /** The expansions of rules in this tree, parents first. */
    List<Tree> expansions() {
        List<Tree> found = new ArrayList<>();
        if (rule != null) {
            found.add(this);
        }
        parts.forEach(part -> found.addAll(part.expansions()));
        return found;
    }

    Tree replacing(Tree old, Tree replacement) {
        if (this == old) {
            return replacement;
        }
        return new Tree(rule, text, parts.stream().map(part -> part.replacing(old, replacement)).toList(), simplest);
    }

    String flat() {
        StringBuilder flat = new StringBuilder(text);
        parts.forEach(part -> flat.append(part.flat()));
        return flat.toString();
    }

    /** One statement on each line, so that stack traces tell them apart. Array initialisers have no inner spaces. */
    String source() {
        StringBuilder source = new StringBuilder();
        int depth = 0;
        boolean startsLine = true;
        int headerSemicolons = 0;
        for (String word : flat().trim().split(" +")) {
            if (word.startsWith("}")) {
                depth--;
            }
            source.append(startsLine ? "\n" + "    ".repeat(depth) : " ").append(word);
            if (word.equals("for")) {
                headerSemicolons = 2;
            } else if (word.equals("{")) {
                depth++;
                headerSemicolons = 0;
            }
            startsLine = word.equals("{") || word.equals("}") || word.endsWith(";") && headerSemicolons-- <= 0;
        }
        return source.substring(1) + "\n";
    }
}

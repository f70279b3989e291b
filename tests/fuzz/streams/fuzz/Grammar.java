package fuzz;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The productions in the folder {@code grammar}, whose README explains the notation. */
final class Grammar {
    static final List<String> ALWAYS = List.of("program", "arithmetic");
    static final List<String> OPTIONAL =
            List.of("control", "arrays", "objects", "calls", "strings", "library", "atomics", "exceptions", "escapes",
                    "loops", "strides");

    private static final Pattern SYMBOL =
            Pattern.compile("(\\$\\^|\\$|@|\\?)([a-zA-Z]\\w*!?)|#([a-z])(?:=(\\w+!?) ?)?");

    final Map<String, List<Production>> productions = new LinkedHashMap<>();
    private final Set<String> bounded = new HashSet<>();

    enum Role { TEXT, RULE, RULE_IN_LAMBDA, VARIABLE, REQUIREMENT, NAME, DECLARATION }

    /** @param letter which of its production's fresh names this is */
    record Symbol(Role role, String text, String letter) {
        boolean isRule() {
            return role == Role.RULE || role == Role.RULE_IN_LAMBDA;
        }
    }

    record Production(String feature, int weight, List<Symbol> symbols) {
    }

    Grammar() {
        ALWAYS.forEach(this::read);
        OPTIONAL.forEach(this::read);
        for (int known = -1; known < bounded.size();) {
            known = bounded.size();
            productions.forEach((rule, all) -> {
                if (all.stream().flatMap(each -> each.symbols().stream())
                        .allMatch(symbol -> !symbol.isRule() || bounded.contains(symbol.text()))) {
                    bounded.add(rule);
                }
            });
        }
    }

    /** Whether the rule has expansions of any size. */
    boolean canGrow(String rule) {
        return !bounded.contains(rule);
    }

    private void read(String feature) {
        String[] header = {};
        for (String line : text(feature).replaceAll("\n +", " ").split("\n")) {
            if (line.startsWith("[")) {
                header = line.substring(1, line.length() - 1).split(" for | ");
            } else if (!line.isEmpty() && !line.startsWith("//")) {
                for (int k = Math.min(1, header.length - 1); k < header.length; k++) {
                    add(feature, substitute(header[0], header[k]), substitute(line, header[k]));
                }
            }
        }
    }

    private static String substitute(String text, String type) {
        return text.replace("%T", type).replace("%U", Character.toUpperCase(type.charAt(0)) + type.substring(1));
    }

    private void add(String feature, String rule, String line) {
        String[] parts = line.split(" ", 2);
        productions.computeIfAbsent(rule, key -> new ArrayList<>())
                .add(new Production(feature, Integer.parseInt(parts[0]), symbols(parts.length > 1 ? parts[1] : "")));
    }

    private static List<Symbol> symbols(String template) {
        List<Symbol> symbols = new ArrayList<>();
        int end = 0;
        for (Matcher match = SYMBOL.matcher(template); match.find(); end = match.end()) {
            symbols.add(new Symbol(Role.TEXT, template.substring(end, match.start()), null));
            if (match.group(1) == null) {
                symbols.add(new Symbol(match.group(4) == null ? Role.NAME : Role.DECLARATION, match.group(4),
                        match.group(3)));
            } else {
                Role role = switch (match.group(1)) {
                    case "$" -> Role.RULE;
                    case "$^" -> Role.RULE_IN_LAMBDA;
                    case "@" -> Role.VARIABLE;
                    default -> Role.REQUIREMENT;
                };
                symbols.add(new Symbol(role, match.group(2), null));
            }
        }
        symbols.add(new Symbol(Role.TEXT, template.substring(end), null));
        return symbols;
    }

    private static String text(String feature) {
        try (InputStream in = Grammar.class.getResourceAsStream("/grammar/" + feature + ".txt")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

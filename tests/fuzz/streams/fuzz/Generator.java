package fuzz;

import fuzz.Grammar.Production;
import fuzz.Grammar.Role;
import fuzz.Grammar.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** Makes the program for one seed. Each uses only some of the grammar, so that those parts meet each other often. */
final class Generator {
    private static final Grammar GRAMMAR = new Grammar();
    private static final int IMPOSSIBLE = 1 << 20;
    private static final int LEAST_SIZE = 60;
    private static final int MOST_SIZE = 320;
    /** With more to spend than this, a rule avoids the productions that end it. */
    private static final int AMPLE = 4;

    private final SplittableRandom random;
    private final Map<String, List<Production>> productions = new HashMap<>();
    /** The fewest expansions that each rule needs, whatever is in scope. */
    private final Map<String, Integer> leastSizes = new HashMap<>();
    private int names;

    private record Variable(String kind, String name) {
    }

    private Generator(long seed) {
        random = new SplittableRandom(seed);
        Set<String> features = new HashSet<>(Grammar.ALWAYS);
        Grammar.OPTIONAL.stream().filter(feature -> random.nextInt(5) < 2).forEach(features::add);
        GRAMMAR.productions.forEach((rule, all) -> productions.put(rule,
                all.stream().filter(each -> features.contains(each.feature())).map(this::reweighted).toList()));
        for (Map<String, Integer> before = null; !leastSizes.equals(before);) {
            before = new HashMap<>(leastSizes);
            productions.forEach((rule, all) -> all.stream().filter(each -> isInScope(each, List.of()))
                    .forEach(each -> leastSizes.merge(rule, leastSize(each), Math::min)));
        }
    }

    static Tree program(long seed) {
        Generator generator = new Generator(seed);
        return generator.expand("program", generator.random.nextInt(LEAST_SIZE, MOST_SIZE), List.of(), true);
    }

    private Production reweighted(Production production) {
        int factor = (Grammar.ALWAYS.contains(production.feature()) ? 1 : 2) * (random.nextInt(4) == 0 ? 6 : 1);
        return new Production(production.feature(), production.weight() * factor, production.symbols());
    }

    private int leastSize(Production production) {
        int size = 1;
        for (Symbol symbol : production.symbols()) {
            size += symbol.isRule() ? leastSizes.getOrDefault(symbol.text(), IMPOSSIBLE) : 0;
        }
        return Math.min(size, IMPOSSIBLE);
    }

    private static boolean isInScope(Production production, List<Variable> scope) {
        for (Symbol symbol : production.symbols()) {
            boolean needsVariable = symbol.role() == Role.VARIABLE || symbol.role() == Role.REQUIREMENT;
            if (needsVariable && scope.stream().noneMatch(variable -> variable.kind().equals(symbol.text()))) {
                return false;
            }
        }
        return true;
    }

    private Production choose(String rule, int spare, List<Variable> scope) {
        Production chosen = null;
        double total = 0;
        for (Production production : productions.get(rule)) {
            int size = leastSize(production);
            if (size <= leastSizes.get(rule) + spare && isInScope(production, scope)) {
                boolean wastes = size == 1 && spare > AMPLE && GRAMMAR.canGrow(rule);
                double weight = production.weight() * (wastes ? 0.5 / spare : 1);
                total += weight;
                chosen = random.nextDouble() * total <= weight ? production : chosen;
            }
        }
        return chosen;
    }

    /** @param spare how many more expansions it may have than it needs */
    private Tree expand(String rule, int spare, List<Variable> outerScope, boolean isShrinkable) {
        Production production = choose(rule, spare, outerScope);
        int left = spare + leastSizes.get(rule) - leastSize(production);
        double[] appetites = production.symbols().stream().mapToDouble(this::appetite).toArray();
        double appetite = Arrays.stream(appetites).sum();
        List<Variable> scope = new ArrayList<>(outerScope);
        Map<String, String> fresh = new HashMap<>();
        List<Tree> parts = new ArrayList<>();
        for (Symbol symbol : production.symbols()) {
            int share = (int) Math.round(left * appetites[parts.size()] / appetite);
            String name = symbol.letter() == null ? null : fresh.computeIfAbsent(symbol.letter(), key -> key + names++);
            if (symbol.role() == Role.DECLARATION && symbol.text().equals("reset")) {
                scope = new ArrayList<>(outerScope);
            } else if (symbol.role() == Role.DECLARATION) {
                scope.add(new Variable(symbol.text(), name));
            }
            parts.add(switch (symbol.role()) {
                case TEXT -> Tree.of(symbol.text());
                case RULE -> expand(symbol.text(), share, scope, isShrinkable);
                case RULE_IN_LAMBDA -> expand(symbol.text(), share,
                        scope.stream().filter(variable -> !variable.kind().endsWith("!")).toList(), isShrinkable);
                case VARIABLE -> Tree.of(pick(symbol.text(), scope));
                case NAME -> Tree.of(name);
                case REQUIREMENT, DECLARATION -> Tree.of("");
            });
        }
        return new Tree(rule, "", parts, isShrinkable ? expand(rule, 0, outerScope, false) : null);
    }

    /** Rules for statements and larger things are in capitals, and get more. Those that cannot grow get little. */
    private double appetite(Symbol symbol) {
        if (!symbol.isRule()) {
            return 0;
        }
        String rule = symbol.text();
        if (!GRAMMAR.canGrow(rule)) {
            return 0.05;
        }
        return random.nextDouble(0.2, 1) * (rule.equals("BLOCK") ? 5 : rule.matches(".*[A-Z]{3}") ? 3 : 1);
    }

    private String pick(String kind, List<Variable> scope) {
        List<Variable> fitting = scope.stream().filter(variable -> variable.kind().equals(kind)).toList();
        return fitting.get(random.nextInt(fitting.size())).name();
    }
}

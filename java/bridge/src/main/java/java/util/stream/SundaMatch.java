package java.util.stream;

import java.util.function.DoublePredicate;
import java.util.function.IntPredicate;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/** The lane of {@code anyMatch}, {@code allMatch} and {@code noneMatch}: it looks for a value that decides them. */
final class SundaMatch extends SundaResultLane {
    private final Object predicate;
    private final MatchOps.MatchKind kind;
    private final boolean deciding;
    private boolean found;

    SundaMatch(Object predicate, MatchOps.MatchKind kind) {
        this.predicate = predicate;
        this.kind = kind;
        this.deciding = kind != MatchOps.MatchKind.ALL;
    }

    @Override
    public void accept(int value) {
        note(((IntPredicate) predicate).test(value));
    }

    @Override
    public void accept(long value) {
        note(((LongPredicate) predicate).test(value));
    }

    @Override
    public void accept(double value) {
        note(((DoublePredicate) predicate).test(value));
    }

    @Override
    @SuppressWarnings("unchecked")
    public void accept(Object value) {
        note(((Predicate<Object>) predicate).test(value));
    }

    private void note(boolean outcome) {
        found |= outcome == deciding;
    }

    @Override
    SundaLane fresh() {
        return new SundaMatch(predicate, kind);
    }

    @Override
    void load(SundaWords words) {
        found = words.nextBoolean();
    }

    @Override
    void merge(SundaLane later) {
        found |= ((SundaMatch) later).found;
    }

    @Override
    boolean isSearch() {
        return true;
    }

    @Override
    long horizon() {
        return found ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    @Override
    Object result(TerminalOp<?, ?> terminal) {
        return found == (kind == MatchOps.MatchKind.ANY);
    }
}

package dev.tenon.vector;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One vector per member, each as long as this one. The members of a NULL row mean nothing. */
public record StructVector(int size, List<Vector> members, boolean @Nullable [] nulls) implements Vector {
    /** A member, which is NULL too where the struct is. */
    public Vector member(int index) {
        Vector member = members.get(index);
        return member.withNulls(Nulls.either(member.nulls(), nulls));
    }

    @Override
    public StructVector gather(int[] rows, int offset, int count) {
        return new StructVector(
                count,
                members.stream()
                        .map(member -> member.gather(rows, offset, count))
                        .toList(),
                Nulls.gather(nulls, rows, offset, count));
    }

    @Override
    public StructVector withNulls(boolean @Nullable [] newNulls) {
        return new StructVector(size, members, newNulls);
    }

    @Override
    public long logicalBytes() {
        return Nulls.bytes(nulls)
                + members.stream().mapToLong(Vector::logicalBytes).sum();
    }

    @Override
    public long retainedBytes() {
        return Nulls.bytes(nulls)
                + members.stream().mapToLong(Vector::retainedBytes).sum();
    }

    @Override
    public StructVector compact() {
        return new StructVector(size, members.stream().map(Vector::compact).toList(), nulls);
    }
}

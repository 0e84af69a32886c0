package dev.tenon.storage.format.parquet.file;

import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.stream.IntStream;

/** A column of a file or a part of one, with each of the ways to spell a list reduced to one. */
public sealed interface Node {
    Levels levels();

    Type type();

    /** In the order of the file. There is at least one. */
    List<Leaf> leaves();

    /**
     * What has values of its own.
     *
     * @param column its place among the chunks of a row group
     * @param width as {@link Physical#width}
     */
    record Leaf(Levels levels, int column, Physical physical, int width, Annotation annotation) implements Node {
        @Override
        public Type type() {
            return annotation.type();
        }

        @Override
        public List<Leaf> leaves() {
            return List.of(this);
        }
    }

    record Group(Levels levels, List<String> names, List<Node> members) implements Node {
        public List<Field> fields() {
            return IntStream.range(0, names.size())
                    .mapToObj(index ->
                            new Field(names.get(index), members.get(index).type()))
                    .toList();
        }

        @Override
        public Type type() {
            return Type.struct(fields());
        }

        @Override
        public List<Leaf> leaves() {
            return members.stream().flatMap(member -> member.leaves().stream()).toList();
        }
    }

    /** The element of a map is a group of key and value. */
    record Repeated(Levels levels, Node element, boolean isMap) implements Node {
        @Override
        public Type type() {
            Type item = element.type();
            return isMap
                    ? Type.map(item.memberTypes().get(0), item.memberTypes().get(1))
                    : Type.array(item);
        }

        @Override
        public List<Leaf> leaves() {
            return element.leaves();
        }
    }
}

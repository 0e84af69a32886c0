package dev.tenon.storage.format.parquet.file;

import dev.tenon.storage.format.parquet.encoding.Malformed;
import dev.tenon.storage.format.parquet.encoding.Physical;
import dev.tenon.storage.format.schema.ColumnMapping;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/** Makes nodes of a footer's list of elements. Writers name the parts of lists and maps as they please, so their shape decides. */
final class Schema {
    private static final int DEEPEST = 100;

    private record Tree(SchemaElement element, int column, List<Tree> children) {
        boolean is(FieldRepetitionType repetition) {
            return element.getRepetition_type() == repetition;
        }

        boolean isLeaf() {
            return column >= 0;
        }
    }

    private final Iterator<SchemaElement> elements;
    private int columns;

    private Schema(List<SchemaElement> elements) {
        this.elements = elements.iterator();
    }

    static Node.Group of(List<SchemaElement> elements) {
        Schema schema = new Schema(elements);
        Tree root = schema.nextTree(0);
        Malformed.unless(!root.isLeaf() && !schema.elements.hasNext(), "its schema is no tree");
        return group(root, Levels.ROOT);
    }

    private Tree nextTree(int depth) {
        Malformed.unless(elements.hasNext(), "its schema is no tree");
        Malformed.unless(depth <= DEEPEST, "its columns are nested more than 100 deep");
        SchemaElement element = elements.next();
        if (element.getNum_children() == 0 && element.isSetType()) {
            return new Tree(element, columns++, List.of());
        }
        List<Tree> children = new ArrayList<>();
        for (int index = 0; index < element.getNum_children(); index++) {
            Tree child = nextTree(depth + 1);
            // A group without members has no values.
            if (child.isLeaf() || !child.children.isEmpty()) {
                children.add(child);
            }
        }
        return new Tree(element, -1, children);
    }

    private static Node node(Tree tree, Levels outer) {
        return tree.is(FieldRepetitionType.REPEATED)
                ? new Node.Repeated(outer, value(tree, outer.repeated()), false)
                : value(tree, tree.is(FieldRepetitionType.OPTIONAL) ? outer.optional() : outer);
    }

    /** One value of a node, whether or not it repeats. */
    private static Node value(Tree tree, Levels levels) {
        SchemaElement element = tree.element;
        if (tree.isLeaf()) {
            Physical physical = Physical.valueOf(element.getType().name());
            Malformed.unless(
                    physical != Physical.FIXED_LEN_BYTE_ARRAY || element.getType_length() > 0,
                    "a column has no length");
            return new Node.Leaf(
                    levels,
                    tree.column,
                    physical,
                    physical.width(element.getType_length()),
                    Annotation.of(element, physical));
        }
        Tree first = tree.children.get(0);
        if (tree.children.size() > 1
                || !first.is(FieldRepetitionType.REPEATED)
                || !(isList(element) || isMap(element))) {
            return group(tree, levels);
        }
        Levels inner = levels.repeated();
        if (isMap(element) && first.children.size() == 2) {
            return new Node.Repeated(levels, group(first, inner), true);
        }
        return new Node.Repeated(
                levels, isElement(first, element) ? value(first, inner) : node(first.children.get(0), inner), false);
    }

    private static Node.Group group(Tree tree, Levels levels) {
        return new Node.Group(
                levels,
                ColumnMapping.uniqueNames(tree.children.stream()
                        .map(child -> child.element.getName())
                        .toList()),
                tree.children.stream().map(child -> node(child, levels)).toList());
    }

    /** Whether what repeats in a list is the element itself, as older writers have it, and not a group around it. */
    private static boolean isElement(Tree repeated, SchemaElement list) {
        String name = repeated.element.getName();
        return repeated.children.size() != 1
                || repeated.children.get(0).is(FieldRepetitionType.REPEATED)
                || name.equals("array")
                || name.equals(list.getName() + "_tuple");
    }

    private static boolean isList(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.LIST
                || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    private static boolean isMap(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.MAP
                || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }
}

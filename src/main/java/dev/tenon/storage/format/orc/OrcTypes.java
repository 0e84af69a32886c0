package dev.tenon.storage.format.orc;

import dev.tenon.common.TenonException;
import dev.tenon.storage.format.schema.ColumnMapping;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;

/** Translates between Tenon's types and ORC's. */
final class OrcTypes {
    private OrcTypes() {}

    /** A file's top-level columns. A root that is not a struct is the only one. */
    static List<TypeDescription> columnsOf(TypeDescription root) {
        return isStruct(root) ? root.getChildren() : List.of(root);
    }

    static List<Field> fieldsOf(TypeDescription root) {
        if (!isStruct(root)) {
            return List.of(new Field("_col0", fromOrc(root)));
        }
        List<String> names = ColumnMapping.uniqueNames(root.getFieldNames());
        return IntStream.range(0, names.size())
                .mapToObj(index -> new Field(names.get(index), child(root, index)))
                .toList();
    }

    private static boolean isStruct(TypeDescription type) {
        return type.getCategory() == TypeDescription.Category.STRUCT;
    }

    static Type fromOrc(TypeDescription type) {
        return switch (type.getCategory()) {
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE -> Type.TINYINT;
            case SHORT -> Type.SMALLINT;
            case INT -> Type.INT;
            case LONG -> Type.BIGINT;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case DECIMAL -> Type.decimal(type.getPrecision(), type.getScale());
            case STRING -> Type.STRING;
            case VARCHAR -> Type.varchar(type.getMaxLength());
            case CHAR -> Type.character(type.getMaxLength());
            case BINARY, Geometry, Geography -> Type.BINARY;
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.TIMESTAMP;
            case TIMESTAMP_INSTANT -> Type.INSTANT;
            case LIST -> Type.array(child(type, 0));
            case MAP -> Type.map(child(type, 0), child(type, 1));
            case STRUCT -> Type.struct(fieldsOf(type));
            case UNION ->
                Type.union(type.getChildren().stream().map(OrcTypes::fromOrc).toList());
        };
    }

    private static Type child(TypeDescription type, int index) {
        return fromOrc(type.getChildren().get(index));
    }

    static TypeDescription toOrc(Type type) {
        List<TypeDescription> children =
                type.children().stream().map(child -> toOrc(child.type())).toList();
        return switch (type.kind()) {
            case BOOLEAN -> TypeDescription.createBoolean();
            case TINYINT -> TypeDescription.createByte();
            case SMALLINT -> TypeDescription.createShort();
            case INT -> TypeDescription.createInt();
            case BIGINT -> TypeDescription.createLong();
            case FLOAT -> TypeDescription.createFloat();
            case DOUBLE -> TypeDescription.createDouble();
            case DECIMAL ->
                TypeDescription.createDecimal().withScale(type.scale()).withPrecision(type.precision());
            // ORC has no type for a bare NULL.
            case STRING, VOID -> TypeDescription.createString();
            case VARCHAR -> TypeDescription.createVarchar().withMaxLength(type.precision());
            case CHAR -> TypeDescription.createChar().withMaxLength(type.precision());
            case BINARY -> TypeDescription.createBinary();
            case DATE -> TypeDescription.createDate();
            case TIMESTAMP -> TypeDescription.createTimestamp();
            case INSTANT -> TypeDescription.createTimestampInstant();
            case INTERVAL -> throw TenonException.usage("ORC cannot hold an interval. CAST it to STRING.");
            case ARRAY -> TypeDescription.createList(children.get(0));
            case MAP -> TypeDescription.createMap(children.get(0), children.get(1));
            case STRUCT -> {
                List<String> names = ColumnMapping.uniqueNames(
                        type.children().stream().map(Field::name).toList());
                TypeDescription struct = TypeDescription.createStruct();
                for (int index = 0; index < names.size(); index++) {
                    struct.addField(names.get(index), children.get(index));
                }
                yield struct;
            }
            case UNION -> {
                TypeDescription union = TypeDescription.createUnion();
                children.forEach(union::addUnionChild);
                yield union;
            }
        };
    }
}

package dev.tenon.bridge.hive;

import dev.tenon.common.TenonException;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.vector.Batch;
import dev.tenon.vector.Field;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.MapObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.UnionObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Tenon's types as Hive describes them, and back. */
final class Inspectors {
    private Inspectors() {}

    /** Of the objects that {@link Writables} makes. */
    static ObjectInspector of(Type type) {
        return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(info(type));
    }

    /** Those of constants carry their values. */
    static ObjectInspector[] of(List<Expression> arguments) {
        return arguments.stream().map(Inspectors::ofArgument).toArray(ObjectInspector[]::new);
    }

    private static ObjectInspector ofArgument(Expression argument) {
        ObjectInspector plain = of(argument.type());
        if (argument instanceof Column || argument.type().equals(Type.VOID)) {
            return plain;
        }
        Vector value = Evaluator.compile(argument, List.of()).evaluate(new Batch(1, List.of()));
        return ObjectInspectorUtils.getConstantObjectInspector(plain, Writables.of(argument.type(), value, 0));
    }

    static TypeInfo info(Type type) {
        List<TypeInfo> parts = new ArrayList<>();
        type.children().forEach(child -> parts.add(info(child.type())));
        return switch (type.kind()) {
            case ARRAY -> TypeInfoFactory.getListTypeInfo(parts.get(0));
            case MAP -> TypeInfoFactory.getMapTypeInfo(parts.get(0), parts.get(1));
            case UNION -> TypeInfoFactory.getUnionTypeInfo(parts);
            case STRUCT ->
                TypeInfoFactory.getStructTypeInfo(
                        new ArrayList<>(
                                type.children().stream().map(Field::name).toList()),
                        parts);
            case INSTANT -> TypeInfoFactory.getTimestampTZTypeInfo(type.zoneId());
            default -> TypeInfoFactory.getPrimitiveTypeInfo(type.toString());
        };
    }

    static Type typeOf(ObjectInspector inspector) {
        return switch (inspector.getCategory()) {
            case PRIMITIVE -> primitive((PrimitiveObjectInspector) inspector);
            case LIST -> Type.array(typeOf(((ListObjectInspector) inspector).getListElementObjectInspector()));
            case MAP -> {
                MapObjectInspector map = (MapObjectInspector) inspector;
                yield Type.map(typeOf(map.getMapKeyObjectInspector()), typeOf(map.getMapValueObjectInspector()));
            }
            case STRUCT ->
                Type.struct(((StructObjectInspector) inspector)
                        .getAllStructFieldRefs().stream()
                                .map(field -> new Field(
                                        field.getFieldName().toLowerCase(Locale.ROOT),
                                        typeOf(field.getFieldObjectInspector())))
                                .toList());
            case UNION ->
                Type.union(((UnionObjectInspector) inspector)
                        .getObjectInspectors().stream().map(Inspectors::typeOf).toList());
        };
    }

    private static Type primitive(PrimitiveObjectInspector inspector) {
        return switch (inspector.getPrimitiveCategory()) {
            case VOID -> Type.VOID;
            case BOOLEAN -> Type.BOOLEAN;
            case BYTE -> Type.TINYINT;
            case SHORT -> Type.SMALLINT;
            case INT -> Type.INT;
            case LONG -> Type.BIGINT;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case DECIMAL -> Type.decimal(inspector.precision(), inspector.scale());
            case STRING -> Type.STRING;
            case VARCHAR -> Type.varchar(((BaseCharTypeInfo) inspector.getTypeInfo()).getLength());
            case CHAR -> Type.character(((BaseCharTypeInfo) inspector.getTypeInfo()).getLength());
            case BINARY -> Type.BINARY;
            case DATE -> Type.DATE;
            case TIMESTAMP -> Type.TIMESTAMP;
            case TIMESTAMPLOCALTZ -> Type.INSTANT;
            case INTERVAL_DAY_TIME -> Type.INTERVAL;
            case INTERVAL_YEAR_MONTH, UNKNOWN ->
                throw TenonException.usage("A value of the type " + inspector.getTypeName()
                        + " is not supported. Have the function give a number or a string.");
        };
    }
}

package dev.tenon.catalog.metastore.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TFieldIdEnum;
import org.junit.jupiter.api.Test;

class CallsTest {
    /** The generated classes are the oracle for each method's name, its result and the order of its exceptions. */
    @Test
    void eachCallIsDeclaredAsHiveDeclaresIt() throws ReflectiveOperationException {
        for (Field constant : Calls.class.getFields()) {
            Call<?> call = (Call<?>) constant.get(null);
            Class<?> result = Class.forName(ThriftHiveMetastore.class.getName() + "$" + call.name() + "_result");
            Map<Short, Class<?>> fields = new TreeMap<>();
            for (Object key : ((Map<?, ?>) result.getField("metaDataMap").get(null)).keySet()) {
                TFieldIdEnum field = (TFieldIdEnum) key;
                fields.put(
                        field.getThriftFieldId(),
                        result.getDeclaredField(field.getFieldName()).getType());
            }
            Class<?> returned = fields.remove((short) 0);
            if (call.hasReply()) {
                String declared =
                        ((ParameterizedType) constant.getGenericType()).getActualTypeArguments()[0].getTypeName();
                assertThat(declared).as(call.name()).startsWith(returned.getName());
            }
            assertThat(call.faults())
                    .as(call.name())
                    .isEqualTo(fields.values().stream().map(CallsTest::meaning).toList());
        }
    }

    private static Call.Fault meaning(Class<?> exception) {
        String name = exception.getSimpleName();
        if (name.startsWith("NoSuch")) {
            return Call.Fault.MISSING;
        }
        return name.startsWith("AlreadyExists")
                ? Call.Fault.EXISTS
                : name.startsWith("Invalid") ? Call.Fault.INVALID : Call.Fault.FAILED;
    }
}

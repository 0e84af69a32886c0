package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.io.Text;

/** A user's functions. Tests compile them into a jar. */
@SuppressWarnings("deprecation")
public class Mine {
    @Description(name = "initials", value = "_FUNC_(s): its first three bytes")
    public static class Initials extends UDF {
        private final Text reused = new Text();

        public Text evaluate(Text text) {
            if (text == null) {
                return new Text("none");
            }
            reused.set(text.getBytes(), 0, Math.min(3, text.getLength()));
            return reused;
        }

        public long evaluate(long one, long other) {
            return one * other;
        }
    }

    public static class Inverse extends UDF {
        public long evaluate(long number) {
            return 100 / number;
        }
    }

    @UDFType(deterministic = false)
    public static class Fickle extends Inverse {}

    @UDFType(stateful = true)
    public static class Sequence extends UDF {
        private long count;

        public long evaluate() {
            return ++count;
        }

        /** Its results are too large for many to be made at once. */
        public String evaluate(int width) {
            return ++count + " ".repeat(width);
        }
    }

    /** From before Hive had windows. Like most of its kind, it does not say that it has a state. */
    public static class Rank extends UDF {
        private long key = -1;
        private int count;

        public int evaluate(long next) {
            count = next == key ? count + 1 : 1;
            key = next;
            return count;
        }
    }

    public static class Lookup extends UDF {
        public String evaluate(String file, long line) throws IOException {
            return Files.readAllLines(Path.of(file)).get((int) line);
        }
    }

    public static class Same extends GenericUDF {
        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            return arguments[0];
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) throws HiveException {
            return arguments[0].get();
        }

        @Override
        public String getDisplayString(String[] children) {
            return "same";
        }
    }

    /** Gives a setting, and writes it to the file that it names when it is closed. */
    public static class Configured extends Same {
        private String value;

        @Override
        public void configure(MapredContext context) {
            value = context.getJobConf().get("mine.file");
        }

        @Override
        public ObjectInspector initialize(ObjectInspector[] arguments) {
            return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] arguments) {
            return value;
        }

        @Override
        public void close() throws IOException {
            Files.writeString(Path.of(value), "closed");
        }
    }

    /** The numbers below its argument. */
    public static class Below extends GenericUDTF {
        private PrimitiveObjectInspector input;
        long rows;

        @Override
        public StructObjectInspector initialize(ObjectInspector[] arguments) {
            input = (PrimitiveObjectInspector) arguments[0];
            return ObjectInspectorFactory.getStandardStructObjectInspector(
                    List.of("n"), List.of(PrimitiveObjectInspectorFactory.javaLongObjectInspector));
        }

        @Override
        public void process(Object[] arguments) throws HiveException {
            for (long n = 0;
                    arguments[0] != null && n < PrimitiveObjectInspectorUtils.getLong(arguments[0], input);
                    n++) {
                forward(new Object[] {n});
            }
        }

        @Override
        public void close() throws HiveException {}
    }

    public static class CountAtEnd extends Below {
        @Override
        public void process(Object[] arguments) {
            rows++;
        }

        @Override
        public void close() throws HiveException {
            forward(new Object[] {rows});
        }
    }

    /** The sum, with 1000 for each NULL. It is 0 for no rows. */
    public static class Total extends UDAF {
        public static class Evaluator implements UDAFEvaluator {
            private long sum;

            @Override
            public void init() {
                sum = 0;
            }

            public boolean iterate(Long value) {
                sum += value == null ? 1000 : value;
                return true;
            }

            public Long terminatePartial() {
                return sum;
            }

            public boolean merge(Long partial) {
                return iterate(partial);
            }

            public Long terminate() {
                return sum;
            }
        }
    }
}

package dev.tenon.bridge.hive;

import dev.tenon.bridge.Hive;
import dev.tenon.bridge.TaskScope;
import dev.tenon.bridge.UserCall;
import dev.tenon.common.TenonException;
import dev.tenon.vector.Type;
import java.lang.reflect.Constructor;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.FunctionInfo;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;

/** The way in to Hive's classes. */
@SuppressWarnings("deprecation") // Users' functions still extend UDF and UDAF.
public final class LoadedHive implements Hive {
    @Override
    public Optional<String> builtIn(String name) throws Exception {
        // To be asked for any other name, the registry would want a session.
        return FunctionRegistry.getFunctionNames().contains(name)
                ? Optional.ofNullable(FunctionRegistry.getFunctionInfo(name))
                        .map(FunctionInfo::getFunctionClass)
                        .map(Class::getName)
                : Optional.empty();
    }

    @Override
    public Hive.Declaration declaration(String className) throws Exception {
        Class<?> code = load(className);
        UDFType marks = code.getAnnotation(UDFType.class);
        Description description = code.getAnnotation(Description.class);
        boolean stateful = marks != null && marks.stateful();
        return new Hive.Declaration(
                kindOf(code),
                !stateful && (marks == null || marks.deterministic()),
                stateful,
                description == null ? "_FUNC_: the class " + className : description.value());
    }

    private static Kind kindOf(Class<?> code) {
        if (UDF.class.isAssignableFrom(code) || GenericUDF.class.isAssignableFrom(code)) {
            return Kind.SCALAR;
        }
        if (UDAF.class.isAssignableFrom(code) || GenericUDAFResolver.class.isAssignableFrom(code)) {
            return Kind.AGGREGATE;
        }
        if (GenericUDTF.class.isAssignableFrom(code)) {
            return Kind.TABLE;
        }
        throw TenonException.usage("The class " + code.getName()
                + " is no function. Name a UDF, a GenericUDF, a UDAF, a GenericUDAFResolver or a GenericUDTF.");
    }

    @Override
    public Hive.Signature signature(UserCall call) throws Exception {
        return switch (call.declaration().kind()) {
            case SCALAR -> new Hive.Signature(new HiveScalar(call, null).type(), Type.VOID);
            case AGGREGATE -> new HiveAggregate(call, null).signature();
            case TABLE -> new Hive.Signature(new HiveTable(call, null).type(), Type.VOID);
        };
    }

    @Override
    public Hive.Scalar scalar(UserCall call, TaskScope task) throws Exception {
        return new HiveScalar(call, context(task));
    }

    @Override
    public Hive.Aggregate aggregate(UserCall call, TaskScope task) throws Exception {
        return new HiveAggregate(call, context(task));
    }

    @Override
    public Hive.Table table(UserCall call, TaskScope task) throws Exception {
        return new HiveTable(call, context(task));
    }

    @Override
    public Hive.SerDe serDe(Classes classes, Configuration configuration) throws Exception {
        return new HiveSerDe(classes, jobConf(configuration));
    }

    /** Hive keeps one for each thread. */
    private static MapredContext context(TaskScope task) {
        if (MapredContext.get() == null) {
            JobConf job = jobConf(task.configuration());
            job.setInt("mapreduce.task.partition", task.number());
            MapredContext.init(true, job).setReporter(Reporter.NULL);
            task.atEnd(MapredContext::close);
        }
        return MapredContext.get();
    }

    private static JobConf jobConf(Configuration configuration) {
        JobConf job = new JobConf(configuration);
        job.setClassLoader(Thread.currentThread().getContextClassLoader());
        // Otherwise Hive looks for the classes of Tez.
        job.set("hive.execution.engine", "mr");
        return job;
    }

    static Class<?> load(String className) throws ClassNotFoundException {
        return Class.forName(className, true, Thread.currentThread().getContextClassLoader());
    }

    /** As in Hive, the class need not be public. */
    static Object newInstance(Class<?> code) throws ReflectiveOperationException {
        Constructor<?> constructor = code.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }
}

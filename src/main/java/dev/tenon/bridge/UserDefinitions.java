package dev.tenon.bridge;

import dev.tenon.common.Settings;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Column;
import dev.tenon.expression.Evaluator;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Literal;
import dev.tenon.function.Functions;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Group;
import dev.tenon.function.define.Invocation;
import dev.tenon.function.define.TableCall;
import dev.tenon.vector.Type;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Makes a class of the user's or of Hive's into a function that the binder can call. */
public final class UserDefinitions {
    private final Bridge bridge;
    private final UserCall function;

    private UserDefinitions(Bridge bridge, UserCall function) {
        this.bridge = bridge;
        this.function = function;
    }

    /** The configuration has the settings on top. */
    public static Definition of(String name, String className, Settings settings, Configuration configuration) {
        Bridge bridge = Bridge.of(configuration, "The function " + name);
        Hive.Declaration declaration = bridge.call(
                hive -> hive.declaration(className),
                (problem, cause) -> mistake(name + " cannot be loaded", problem, cause));
        // The planner knows some of Tenon's own functions by their names.
        boolean taken = Functions.CATALOG
                .find(name)
                .filter(own -> !(own instanceof Definition.Unsupported))
                .isPresent();
        UserCall function = new UserCall(
                taken ? className : name, className, declaration, List.of(), Type.VOID, Type.VOID, settings);
        return new UserDefinitions(bridge, function).named(name);
    }

    /** The class of one of Hive's own functions. */
    public static Optional<String> inHive(String name, Configuration configuration) {
        return Bridge.of(configuration, "Tenon has no function " + name + ", and to look for it there")
                .call(
                        hive -> hive.builtIn(name),
                        (problem, cause) -> mistake(name + " cannot be looked up in Hive", problem, cause));
    }

    private static TenonException mistake(String what, String problem, Throwable cause) {
        return new TenonException(TenonException.Category.USAGE, "The function " + what + ": " + problem, cause);
    }

    private Definition named(String name) {
        List<String> names = List.of(name);
        String description = function.declaration().description().replace("_FUNC_", name);
        return switch (function.declaration().kind()) {
            case SCALAR -> new Definition.Scalar(names, description, this::scalar, UserScalar.routine(function));
            case AGGREGATE -> new Definition.Aggregate(names, description, this::aggregate, null);
            case TABLE -> new Definition.Table(names, description, new TableResolver(), null);
        };
    }

    private UserCall signed(Invocation given) {
        List<Expression> arguments = given.each(
                index -> isConstant(given.get(index)) ? given.get(index) : new Column(index, "", given.type(index)));
        UserCall call = new UserCall(
                function.name(),
                function.className(),
                function.declaration(),
                arguments,
                Type.VOID,
                Type.VOID,
                function.settings());
        String types = Expressions.types(arguments).toString().replace('[', '(').replace(']', ')');
        Hive.Signature signature = bridge.call(
                hive -> hive.signature(call),
                (problem, cause) -> mistake(given.name() + " cannot take " + types, problem, cause));
        return call.with(
                new Hive.Signature(signature.result().inZone(given.settings().localZone()), signature.state()));
    }

    private static boolean isConstant(Expression argument) {
        return Expressions.columns(argument).isEmpty()
                && argument.isDeterministic()
                && !argument.canFail()
                && !argument.type().holds(Type.Kind.UNION);
    }

    private Expression scalar(Invocation given) {
        UserCall call = signed(given);
        return Evaluator.fold(new Call(UserScalar.routine(call), call.result(), given.arguments()));
    }

    /** Tenon's aggregates pass over NULLs and give NULL for no rows. Hive's decide both for themselves, so their values go in structs. */
    private Expression aggregate(Invocation given, Group group) {
        UserCall call = signed(given);
        Expression row = Functions.call(
                "struct", given.size() == 0 ? List.of(Literal.TRUE) : given.arguments(), given.settings());
        Expression boxed =
                group.aggregate(UserAggregate.function(call), UserAggregate.boxed(call.result()), List.of(row));
        Expression value = Functions.CATALOG.exactly(
                Call.FIELD, call.result(), List.of(boxed, new Literal(Type.STRING, UserAggregate.MEMBER)));
        Expression ofNoRows = Evaluator.fold(new Call(
                UserScalar.routine(call.with(new Hive.Declaration(Hive.Kind.AGGREGATE, true, false, ""))),
                call.result(),
                List.of()));
        return ofNoRows instanceof Literal literal && literal.value() == null
                ? value
                : Functions.CATALOG.exactly(
                        Call.IF, call.result(), List.of(Functions.test(Call.IS_NULL, List.of(boxed)), ofNoRows, value));
    }

    /** Any table function may hold rows back until its task ends. Even so, Hive moves filters before a lateral view. */
    private final class TableResolver implements Definition.TableResolver {
        @Override
        public TableCall resolve(Invocation given) {
            return call(given, new Hive.Declaration(Hive.Kind.TABLE, false, true, ""));
        }

        @Override
        public TableCall resolveLateral(Invocation given) {
            return call(given, function.declaration());
        }

        private TableCall call(Invocation given, Hive.Declaration declaration) {
            UserCall call = signed(given).with(declaration);
            return new TableCall(
                    UserGenerator.function(call),
                    given.arguments(),
                    call.result().children());
        }
    }
}

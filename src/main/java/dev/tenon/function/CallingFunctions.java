package dev.tenon.function;

import static java.util.stream.Collectors.joining;

import dev.tenon.common.Spelling;
import dev.tenon.common.TenonException;
import dev.tenon.expression.Call;
import dev.tenon.expression.Expression;
import dev.tenon.expression.Expressions;
import dev.tenon.expression.Kernel;
import dev.tenon.expression.Literal;
import dev.tenon.expression.Traits;
import dev.tenon.function.define.Definition;
import dev.tenon.function.define.Invocation;
import dev.tenon.value.JavaValues;
import dev.tenon.value.TextsBuilder;
import dev.tenon.vector.Type;
import dev.tenon.vector.Vector;
import dev.tenon.vector.Vectors;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that do more than compute: they call Java code, or stop the query. */
final class CallingFunctions {
    static final List<Definition> DEFINITIONS = List.of(
            Definition.of(
                            "reflect",
                            "reflect('class', 'method', a, ...): the result of a public static Java method, as text; NULL if it throws",
                            new Traits(false, false, call -> false, Traits.Role.COMPUTES),
                            CallingFunctions::resolveReflect,
                            CallingFunctions::compileReflect)
                    .alsoNamed("java_method"),
            Definition.of(
                    "assert_true",
                    "assert_true(c): NULL if c is TRUE; otherwise the statement fails",
                    Traits.STRICT.failingIf(call -> true),
                    // It is not computed at once, since no row may ever reach it.
                    given -> given.catalog()
                            .exactly(
                                    "assert_true",
                                    Type.VOID,
                                    List.of(given.call("istrue", given.expect(1).condition(0)))),
                    (call, arguments) -> input -> {
                        if (arguments.get(0).matching(input).length < input.size()) {
                            throw TenonException.data(
                                    "assert_true found a row for which this is false: "
                                            + Spelling.shortened(Expressions.toSql(call.argument(0)), 200) + ".",
                                    null);
                        }
                        return Vectors.allNull(Type.VOID, input.size());
                    }));

    private CallingFunctions() {}

    private static Expression resolveReflect(Invocation given) {
        given.expect(2, Invocation.ANY).constant(0, String.class, "the name of a class as a constant");
        given.constant(1, String.class, "the name of a method as a constant");
        List<Expression> arguments =
                given.each(index -> given.as(index, given.type(index), type -> !type.isNested(), "primitive values"));
        methodFor(arguments);
        return given.returning(Type.STRING, arguments);
    }

    /** The method whose parameters have the arguments' classes, boxed or not. The class is not initialised. */
    private static Method methodFor(List<Expression> arguments) {
        String owner = String.valueOf(((Literal) arguments.get(0)).value());
        String name = String.valueOf(((Literal) arguments.get(1)).value());
        List<Class<?>> wanted = arguments.stream()
                .skip(2)
                .<Class<?>>map(argument -> JavaValues.classOf(argument.type()))
                .toList();
        try {
            return Stream.of(Class.forName(owner, false, CallingFunctions.class.getClassLoader())
                            .getMethods())
                    .filter(method -> method.getName().equals(name)
                            && Modifier.isStatic(method.getModifiers())
                            && method.canAccess(null))
                    .filter(method -> MethodType.methodType(void.class, method.getParameterTypes())
                            .wrap()
                            .parameterList()
                            .equals(wanted))
                    .min(Comparator.comparing(Method::toString))
                    .orElseThrow(() -> TenonException.usage(owner + " has no public static method " + name
                            + wanted.stream().map(Class::getSimpleName).collect(joining(", ", "(", ")"))
                            + ". Check its name, or CAST the arguments."));
        } catch (ClassNotFoundException | LinkageError missing) {
            throw TenonException.usage("There is no Java class " + Spelling.quoted(owner)
                    + ". Give its whole name, as in 'java.lang.Math'.");
        }
    }

    private static Kernel compileReflect(Call call, List<Kernel> arguments) {
        Method method = methodFor(call.arguments());
        return input -> {
            List<Vector> columns = arguments.stream()
                    .skip(2)
                    .map(argument -> argument.evaluate(input))
                    .toList();
            TextsBuilder results = new TextsBuilder();
            @Nullable Object[] values = new Object[columns.size()];
            for (int row = 0; row < input.size(); row++) {
                for (int index = 0; index < values.length; index++) {
                    values[index] = JavaValues.of(call.argument(index + 2).type(), columns.get(index), row);
                }
                results.add(invoke(method, values));
            }
            return results.build();
        };
    }

    private static @Nullable String invoke(Method method, @Nullable Object[] values) {
        try {
            return String.valueOf(method.invoke(null, values));
        } catch (ReflectiveOperationException | IllegalArgumentException failed) {
            return null;
        }
    }
}

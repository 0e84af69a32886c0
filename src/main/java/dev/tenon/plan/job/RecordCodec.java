package dev.tenon.plan.job;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Registration;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.Pool;
import dev.tenon.bridge.UserAggregate;
import dev.tenon.bridge.UserCall;
import dev.tenon.bridge.UserGenerator;
import dev.tenon.bridge.UserScalar;
import dev.tenon.expression.Routine;
import dev.tenon.function.Functions;
import dev.tenon.function.define.AggregateFunction;
import dev.tenon.function.define.TableFunction;
import dev.tenon.function.define.WindowFunction;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Turns trees of records into bytes and back, with Kryo. It knows just the classes that can be reached from its roots,
 * through record components and sealed types, so the bytes never name a class. Both ends must run the same jar.
 *
 * <p>An object that occurs many times is written once. Lists, sets and maps of any kind come back unmodifiable and in the
 * same order. Any number of threads may use one codec.
 */
public final class RecordCodec {
    /** What a component of type {@code Object} may hold: the value of a literal. */
    private static final List<Class<?>> VALUES = List.of(
            Boolean.class,
            Long.class,
            Double.class,
            String.class,
            BigDecimal.class,
            byte[].class,
            LocalDate.class,
            LocalDateTime.class,
            Duration.class);

    private static final List<Class<?>> COLLECTIONS = List.of(List.class, Set.class, Map.class);

    private final Set<Class<?>> classes = new LinkedHashSet<>(VALUES);

    private final Pool<Coder> pool = new Pool<>(true, false) {
        @Override
        protected Coder create() {
            return newKryo();
        }
    };

    public RecordCodec(List<Class<?>> roots) {
        roots.forEach(this::walk);
        walk(UserCall.class);
    }

    public byte[] encode(Object value) {
        return encode(value, UnaryOperator.identity());
    }

    /** Writes what {@code lists} gives in the place of each list. */
    public byte[] encode(Object value, UnaryOperator<List<?>> lists) {
        Coder kryo = obtain(lists);
        Output output = new Output(1024, -1);
        kryo.writeClassAndObject(output, value);
        free(kryo);
        return output.toBytes();
    }

    /** Whether there is a call of a user's function anywhere in it. */
    public boolean holdsUserCall(Object value) {
        Coder kryo = obtain(UnaryOperator.identity());
        kryo.metUserCall = false;
        kryo.writeClassAndObject(new Output(1024, -1), value);
        boolean met = kryo.metUserCall;
        free(kryo);
        return met;
    }

    public <T> T decode(byte[] bytes, Class<T> type) {
        return decode(bytes, type, UnaryOperator.identity());
    }

    /** Puts what {@code lists} gives in the place of each list that is read. */
    public <T> T decode(byte[] bytes, Class<T> type, UnaryOperator<List<?>> lists) {
        Coder kryo = obtain(lists);
        Object value = kryo.readClassAndObject(new Input(bytes));
        free(kryo);
        return type.cast(value);
    }

    private Coder obtain(UnaryOperator<List<?>> lists) {
        Coder kryo = pool.obtain();
        kryo.lists = lists;
        return kryo;
    }

    private void free(Coder kryo) {
        kryo.lists = UnaryOperator.identity();
        pool.free(kryo);
    }

    private void walk(java.lang.reflect.Type type) {
        if (type instanceof ParameterizedType generic) {
            walk(generic.getRawType());
            Arrays.stream(generic.getActualTypeArguments()).forEach(this::walk);
        } else if (type instanceof WildcardType wildcard) {
            Arrays.stream(wildcard.getUpperBounds()).forEach(this::walk);
        } else if (type instanceof Class<?> plain) {
            walkClass(plain);
        } else {
            throw new IllegalArgumentException("A message cannot hold a " + type);
        }
    }

    private void walkClass(Class<?> type) {
        boolean builtIn = type.isPrimitive() || type == Integer.class || COLLECTIONS.contains(type);
        if (builtIn
                || type == Object.class
                || !classes.add(type)
                || type.isEnum()
                || type == Routine.class
                || type == WindowFunction.class
                || type == AggregateFunction.class
                || type == TableFunction.class) {
            return;
        }
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                walk(component.getGenericType());
            }
        } else if (type.isInterface() && type.isSealed()) {
            Arrays.stream(type.getPermittedSubclasses()).forEach(this::walk);
        } else if (type.isArray()) {
            walk(type.getComponentType());
        } else {
            throw new IllegalArgumentException("A message cannot hold a " + type.getName());
        }
    }

    private Coder newKryo() {
        Coder kryo = new Coder();
        kryo.setRegistrationRequired(true);
        kryo.setReferences(true);
        kryo.register(List.class, new Elements(list -> kryo.lists.apply(Collections.unmodifiableList(list))));
        kryo.register(Set.class, new Elements(list -> Collections.unmodifiableSet(new LinkedHashSet<>(list))));
        kryo.register(Map.class, new Entries());
        classes.stream().filter(type -> !type.isInterface()).forEach(kryo::register);
        kryo.register(WindowFunction.class, new ByName<>(WindowFunction::name, Functions.CATALOG::window));
        kryo.register(
                Routine.class, new OrUsers<>(new ByName<>(Routine::name, Functions::routine), Routine::implementation));
        kryo.register(
                TableFunction.class,
                new OrUsers<>(new ByName<>(TableFunction::name, Functions.CATALOG::table), TableFunction::generator));
        kryo.register(AggregateFunction.class, new OrUsers<>(new Aggregates(), AggregateFunction::accumulator));
        return kryo;
    }

    /** Code stays behind, and is found again by its name. */
    private static final class ByName<T> extends Serializer<T> {
        private final Function<T, String> name;
        private final Function<String, T> find;

        ByName(Function<T, String> name, Function<String, T> find) {
            this.name = name;
            this.find = find;
        }

        @Override
        public void write(Kryo kryo, Output output, T value) {
            output.writeString(name.apply(value));
        }

        @Override
        public T read(Kryo kryo, Input input, Class<? extends T> type) {
            return find.apply(input.readString());
        }
    }

    /** A user's function has no name that another process knows, so its call travels instead. */
    private static final class OrUsers<T> extends Serializer<T> {
        private final Serializer<T> builtIn;
        private final Function<T, Object> code;

        OrUsers(Serializer<T> builtIn, Function<T, Object> code) {
            this.builtIn = builtIn;
            this.code = code;
        }

        @Override
        public void write(Kryo kryo, Output output, T value) {
            UserCall call = code.apply(value) instanceof UserCall.Code users ? users.call() : null;
            kryo.writeObjectOrNull(output, call, UserCall.class);
            if (call == null) {
                builtIn.write(kryo, output, value);
            } else {
                ((Coder) kryo).metUserCall = true;
            }
        }

        @Override
        public T read(Kryo kryo, Input input, Class<? extends T> type) {
            UserCall call = kryo.readObjectOrNull(input, UserCall.class);
            if (call == null) {
                return builtIn.read(kryo, input, type);
            }
            return type.cast(
                    type == Routine.class
                            ? UserScalar.routine(call)
                            : type == TableFunction.class
                                    ? UserGenerator.function(call)
                                    : UserAggregate.function(call));
        }
    }

    private static final class Aggregates extends Serializer<AggregateFunction> {
        @Override
        public void write(Kryo kryo, Output output, AggregateFunction function) {
            output.writeString(function.name());
            output.writeVarInt(function.parameters().size(), true);
            function.parameters().forEach(output::writeDouble);
        }

        @Override
        public AggregateFunction read(Kryo kryo, Input input, Class<? extends AggregateFunction> type) {
            AggregateFunction function = Functions.CATALOG.aggregate(input.readString());
            return function.with(Arrays.stream(input.readDoubles(input.readVarInt(true)))
                    .boxed()
                    .toList());
        }
    }

    private static final class Coder extends Kryo {
        private UnaryOperator<List<?>> lists = UnaryOperator.identity();
        private boolean metUserCall;

        @Override
        @SuppressWarnings("rawtypes") // Kryo's signature.
        public Registration getRegistration(Class type) {
            // The JDK has dozens of private collection classes. Each travels as its interface.
            for (Class<?> collection : COLLECTIONS) {
                if (collection.isAssignableFrom(type)) {
                    return super.getRegistration(collection);
                }
            }
            return super.getRegistration(type);
        }
    }

    private static final class Elements extends Serializer<Collection<?>> {
        private final Function<List<Object>, Collection<?>> finish;

        Elements(Function<List<Object>, Collection<?>> finish) {
            this.finish = finish;
        }

        @Override
        public void write(Kryo kryo, Output output, Collection<?> given) {
            Collection<?> elements = given instanceof List<?> list ? ((Coder) kryo).lists.apply(list) : given;
            output.writeVarInt(elements.size(), true);
            for (Object element : elements) {
                kryo.writeClassAndObject(output, element);
            }
        }

        @Override
        public Collection<?> read(Kryo kryo, Input input, Class<? extends Collection<?>> type) {
            List<Object> elements = new ArrayList<>();
            for (int left = input.readVarInt(true); left > 0; left--) {
                elements.add(kryo.readClassAndObject(input));
            }
            return finish.apply(elements);
        }
    }

    private static final class Entries extends Serializer<Map<?, ?>> {
        @Override
        public void write(Kryo kryo, Output output, Map<?, ?> entries) {
            output.writeVarInt(entries.size(), true);
            entries.forEach((key, value) -> {
                kryo.writeClassAndObject(output, key);
                kryo.writeClassAndObject(output, value);
            });
        }

        @Override
        public Map<?, ?> read(Kryo kryo, Input input, Class<? extends Map<?, ?>> type) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (int left = input.readVarInt(true); left > 0; left--) {
                entries.put(kryo.readClassAndObject(input), kryo.readClassAndObject(input));
            }
            return Collections.unmodifiableMap(entries);
        }
    }
}

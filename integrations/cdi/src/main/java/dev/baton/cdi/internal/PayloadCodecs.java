package dev.baton.cdi.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.reflect.TypeParameter;
import com.google.common.reflect.TypeToken;
import dev.baton.guard.method.Types;
import dev.baton.jackson.JsonCodec;
import dev.baton.queue.PayloadCodec;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.ZoneId;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds a type's codec: a bean for it, bytes as they are, a simple value as text, and anything else as JSON. The Spring
 * starter stores these in the same forms.
 */
@Dependent
public final class PayloadCodecs {
    private static final Set<String> NO_VALUE = Set.of("void", "java.lang.Void", "kotlin.Unit");

    private static final Map<Class<?>, Function<String, Object>> FROM_TEXT = Map.ofEntries(
            Map.entry(String.class, text -> text),
            Map.entry(Character.class, text -> text.charAt(0)),
            Map.entry(Boolean.class, Boolean::valueOf),
            Map.entry(Byte.class, Byte::valueOf),
            Map.entry(Short.class, Short::valueOf),
            Map.entry(Integer.class, Integer::valueOf),
            Map.entry(Long.class, Long::valueOf),
            Map.entry(Float.class, Float::valueOf),
            Map.entry(Double.class, Double::valueOf),
            Map.entry(BigInteger.class, BigInteger::new),
            Map.entry(BigDecimal.class, BigDecimal::new),
            Map.entry(UUID.class, UUID::fromString),
            Map.entry(URI.class, URI::create),
            Map.entry(ZoneId.class, ZoneId::of),
            Map.entry(Currency.class, Currency::getInstance));

    private final BeanManager beans;
    private final Instance<Json> json;

    /** @param keptBeans is asked for so that Quarkus does not remove the application's codecs as unused */
    @Inject
    @SuppressWarnings("UnusedVariable")
    PayloadCodecs(BeanManager beans, Instance<Json> json, Instance<PayloadCodec<?>> keptBeans) {
        this.beans = beans;
        this.json = json;
    }

    /** Returns whether a type stands for no value, as {@code Void} does. */
    public static boolean hasNoValue(Type type) {
        return NO_VALUE.contains(type.getTypeName());
    }

    /**
     * Returns the codec for a type.
     *
     * @throws IllegalArgumentException if what it stored could not be read again
     */
    @SuppressWarnings("unchecked")
    public PayloadCodec<Object> of(Type declared) {
        TypeToken<?> type = TypeToken.of(declared).wrap();
        Class<?> plain = type.getRawType();
        Type codecType = codecType(type);
        Set<Bean<?>> candidates = beans.getBeans(codecType);
        if (!candidates.isEmpty()) {
            Bean<?> bean = beans.resolve(candidates);
            return (PayloadCodec<Object>) beans.getReference(bean, codecType, beans.createCreationalContext(bean));
        } else if (plain == byte[].class) {
            return (PayloadCodec<Object>) (PayloadCodec<?>) PayloadCodec.bytes();
        } else if (hasNoValue(plain)) {
            return text(unused -> "", unused -> "");
        } else if (plain.isEnum()) {
            return text(constant -> ((Enum<?>) constant).name(), name -> constant(plain, name));
        } else if (FROM_TEXT.containsKey(plain)) {
            return text(Object::toString, FROM_TEXT.get(plain));
        }
        String noBean = "there is no bean of type PayloadCodec<" + type + ">";
        checkArgument(plain != Object.class, "%s, and JSON needs a declared type to read back", noBean);
        return json.stream()
                .flatMap(format -> format.codec(type, noBean).stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        noBean + ", and no ObjectMapper bean to store it as JSON. Add either"));
    }

    private static <T> Type codecType(TypeToken<T> payload) {
        return new TypeToken<PayloadCodec<T>>() {}.where(new TypeParameter<T>() {}, payload)
                .getType();
    }

    private static PayloadCodec<Object> text(Function<Object, String> write, Function<String, Object> read) {
        return PayloadCodec.of(
                value -> write.apply(value).getBytes(UTF_8), bytes -> read.apply(new String(bytes, UTF_8)));
    }

    private static Object constant(Class<?> type, String name) {
        return Stream.of(type.getEnumConstants())
                .filter(constant -> ((Enum<?>) constant).name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(type.getName() + " has no constant " + name));
    }

    /** The application's way to write JSON. */
    public interface Json {
        /** Returns nothing if the application has no mapper, and throws {@code complaint} for a type that it cannot read. */
        Optional<PayloadCodec<Object>> codec(TypeToken<?> type, String complaint);
    }

    /** It is a bean only where Jackson is. */
    public static final class Jackson implements Json {
        private final Instance<ObjectMapper> mappers;

        @Inject
        Jackson(Instance<ObjectMapper> mappers) {
            this.mappers = mappers;
        }

        @Override
        public Optional<PayloadCodec<Object>> codec(TypeToken<?> type, String complaint) {
            if (mappers.isUnsatisfied()) {
                return Optional.empty();
            }
            ObjectMapper mapper = mappers.get();
            for (TypeToken<?> each : withContents(type).toList()) {
                Optional<String> reason = JsonCodec.whyUnreadable(mapper, mapper.constructType(each.getType()));
                checkArgument(
                        reason.isEmpty(), "%s, and Jackson cannot read that type: %s", complaint, reason.orElse(""));
            }
            return Optional.of(JsonCodec.of(mapper, mapper.constructType(type.getType())));
        }
    }

    /** Returns a type, and those of what it holds if it is a collection, a map or an optional. */
    public static Stream<TypeToken<?>> withContents(TypeToken<?> type) {
        Stream<TypeToken<?>> contents =
                Types.isContainer(type.getRawType()) && type.getType() instanceof ParameterizedType generic
                        ? Stream.of(generic.getActualTypeArguments()).map(TypeToken::of)
                        : Stream.empty();
        return Stream.concat(Stream.of(type), contents.flatMap(PayloadCodecs::withContents));
    }
}

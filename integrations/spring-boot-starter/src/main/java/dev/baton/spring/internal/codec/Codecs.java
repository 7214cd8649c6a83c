package dev.baton.spring.internal.codec;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.baton.queue.PayloadCodec;
import dev.baton.spring.internal.Libraries;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.DefaultConversionService;

/** Finds a type's codec: a bean for it, bytes as they are, a simple value as text, and anything else as JSON. */
public final class Codecs {
    private static final Set<String> NO_VALUE = Set.of("void", "java.lang.Void", "kotlin.Unit");

    /** A type such as {@code Enum<E extends Enum<E>>} has no end. */
    private static final int DEEPEST_GENERIC = 8;

    private final ConfigurableListableBeanFactory beans;

    public Codecs(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /**
     * Returns the codec for a type.
     *
     * @throws IllegalArgumentException if what it stored could not be read again
     */
    @SuppressWarnings("unchecked")
    public PayloadCodec<Object> of(ResolvableType type) {
        Class<?> plain = type.toClass();
        Object bean = plain == Object.class
                ? beanForAnyObject()
                : beans.getBeanProvider(ResolvableType.forClassWithGenerics(PayloadCodec.class, type))
                        .getIfAvailable();
        if (bean != null || plain == byte[].class) {
            return (PayloadCodec<Object>) requireNonNullElse(bean, PayloadCodec.bytes());
        } else if (hasNoValue(type) || isSimple(plain)) {
            return text(plain);
        } else if (Libraries.WEB && plain.getName().equals("org.springframework.http.ResponseEntity")) {
            return new ResponseEntityCodec(of(type.getGeneric(0)));
        }
        return json(type);
    }

    /** Returns whether a type stands for no value, as {@code Void} does. */
    public static boolean hasNoValue(ResolvableType type) {
        return NO_VALUE.contains(type.toClass().getName());
    }

    /** Returns the codec for a list, which stores each element's length and then its bytes. */
    public PayloadCodec<Object> listOf(ResolvableType elementType) {
        PayloadCodec<Object> element = of(elementType);
        return PayloadCodec.of(
                list -> {
                    ByteArrayDataOutput out = ByteStreams.newDataOutput();
                    for (Object each : (List<?>) list) {
                        byte[] bytes = element.encode(each);
                        out.writeInt(bytes.length);
                        out.write(bytes);
                    }
                    return out.toByteArray();
                },
                stored -> {
                    List<Object> list = new ArrayList<>();
                    for (ByteBuffer in = ByteBuffer.wrap(stored); in.hasRemaining(); ) {
                        byte[] bytes = new byte[in.getInt()];
                        in.get(bytes);
                        list.add(element.decode(bytes));
                    }
                    return list;
                });
    }

    /** Spring would also offer any codec whose class has lost its type argument, so only the declaration counts. */
    private @Nullable Object beanForAnyObject() {
        return Stream.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, PayloadCodec.class))
                .filter(name -> Object.class
                        == beans.getMergedBeanDefinition(name)
                                .getResolvableType()
                                .as(PayloadCodec.class)
                                .getGeneric(0)
                                .resolve())
                .findFirst()
                .map(beans::getBean)
                .orElse(null);
    }

    private static boolean isSimple(Class<?> type) {
        return BeanUtils.isSimpleValueType(type)
                && DefaultConversionService.getSharedInstance().canConvert(String.class, type)
                && !Date.class.isAssignableFrom(type);
    }

    private static PayloadCodec<Object> text(Class<?> type) {
        ConversionService text = DefaultConversionService.getSharedInstance();
        return PayloadCodec.of(
                value -> requireNonNull(text.convert(value, String.class)).getBytes(UTF_8),
                bytes -> requireNonNull(text.convert(new String(bytes, UTF_8), type)));
    }

    private PayloadCodec<Object> json(ResolvableType type) {
        String noBean = "there is no bean of type PayloadCodec<" + type + ">";
        checkArgument(type.toClass() != Object.class, "%s, and JSON needs a declared type to read back", noBean);
        Optional<JsonFormat> newest = Libraries.JACKSON_3 ? Jackson3Format.find(beans) : Optional.empty();
        JsonFormat format = newest.or(() -> Libraries.JACKSON_2 ? Jackson2Format.find(beans) : Optional.empty())
                .orElseThrow(() -> new IllegalArgumentException(
                        noBean + ", and no Jackson mapper bean to store it as JSON. Add either"));
        ResolvableType whole = resolved(type, DEEPEST_GENERIC);
        withContents(whole)
                .flatMap(each -> format.whyUnreadable(each.getType()).stream())
                .findFirst()
                .ifPresent(reason -> {
                    throw new IllegalArgumentException(noBean + ", and Jackson cannot read that type: " + reason);
                });
        return format.codec(whole.getType());
    }

    /** Replaces variables and wildcards with what they stand for, which Jackson could not find out. */
    private static ResolvableType resolved(ResolvableType type, int depth) {
        if (type.isArray()) {
            return type;
        }
        ResolvableType[] generics = Stream.of(depth == 0 ? new ResolvableType[0] : type.getGenerics())
                .map(generic -> resolved(generic, depth - 1))
                .toArray(ResolvableType[]::new);
        return generics.length == 0
                ? ResolvableType.forClass(type.toClass())
                : ResolvableType.forClassWithGenerics(type.toClass(), generics);
    }

    private static Stream<ResolvableType> withContents(ResolvableType type) {
        boolean container = Stream.of(Collection.class, Map.class, Optional.class)
                .anyMatch(kind -> kind.isAssignableFrom(type.toClass()));
        Stream<ResolvableType> contents = container ? Stream.of(type.getGenerics()) : Stream.empty();
        return Stream.concat(Stream.of(type), contents.flatMap(Codecs::withContents));
    }
}

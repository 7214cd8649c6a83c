package dev.baton.guard.method;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.reflect.TypeToken;
import dev.baton.ConfigurationException;
import dev.baton.guard.InvalidKeyException;
import dev.baton.guard.KeyFunction;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A key such as {@code order:{order.id}}. Braces hold a parameter's name or position, and then any properties: record
 * components, getters or public fields. It is read once, against the declared types, so a value is only ever text.
 */
public final class KeyTemplate implements KeyFunction {
    private static final Pattern PART = Pattern.compile("([^{}]+)|\\{([^{}]+)}");

    private final String template;
    private final String method;
    private final List<KeyFunction> parts = new ArrayList<>();

    /**
     * Reads a template.
     *
     * @param owner the class that the method is called on, which may have inherited it
     * @throws IllegalArgumentException that says what is wrong with it
     */
    public KeyTemplate(String template, Method method, Class<?> owner) {
        this.template = template;
        this.method = owner.getName() + "." + method.getName();
        checkArgument(!template.isBlank(), "its key is empty");
        Matcher part = PART.matcher(template);
        for (int at = 0; at < template.length(); at = part.end()) {
            checkArgument(
                    part.region(at, template.length()).lookingAt(),
                    "its key \"%s\" cannot be read: write it like order:{order.id}",
                    template);
            String text = part.group(1);
            parts.add(text == null ? value(part.group(2), method, owner) : literal(text, method));
        }
    }

    /** Returns a method's parameter names, or none if the compiler has left them out. */
    public static List<String> parameterNames(Method method) {
        return Stream.of(method.getParameters())
                .filter(Parameter::isNamePresent)
                .map(Parameter::getName)
                .toList();
    }

    @Override
    public String keyOf(@Nullable Object[] arguments) {
        StringBuilder key = new StringBuilder();
        for (KeyFunction part : parts) {
            String text = part.keyOf(arguments);
            // All callers that lack the part would share a key.
            if (text == null) {
                throw new InvalidKeyException("The key " + template + " of " + method + " has a part that is null");
            }
            key.append(text);
        }
        return key.toString();
    }

    /** A key in another framework's syntax would be taken for plain text, and so be the same for all calls. */
    private KeyFunction literal(String text, Method method) {
        for (String name : parameterNames(method)) {
            checkArgument(
                    !template.equals(name)
                            && !Pattern.compile("#" + Pattern.quote(name) + "\\b")
                                    .matcher(text)
                                    .find(),
                    "its key \"%s\" is the same text for all calls. Write {%s} for the argument",
                    template,
                    name);
        }
        return arguments -> text;
    }

    private KeyFunction value(String path, Method method, Class<?> owner) {
        List<String> steps = Splitter.on('.').trimResults().splitToList(path);
        int position = positionOf(steps.get(0), method);
        TypeToken<?> type = TypeToken.of(owner).resolveType(method.getGenericParameterTypes()[position]);
        List<Member> properties = new ArrayList<>();
        for (String name : steps.subList(1, steps.size())) {
            Member property = property(type.getRawType(), name);
            properties.add(property);
            type = type.resolveType(
                    property instanceof Method getter
                            ? getter.getGenericReturnType()
                            : ((Field) property).getGenericType());
        }
        Class<?> declared = type.getRawType();
        // An interface or Object says nothing, so those are checked in each call.
        boolean isConcrete = declared != Object.class && !Modifier.isAbstract(declared.getModifiers());
        checkArgument(
                !declared.isArray() && !(isConcrete && writesIdentity(declared)) && !Types.arrivesLater(declared),
                "%s",
                noText(declared));
        return arguments -> {
            Object value = arguments[position];
            for (Member property : properties) {
                value = value == null ? null : read(property, value);
            }
            return textOf(value);
        };
    }

    private static int positionOf(String parameter, Method method) {
        List<String> names = parameterNames(method);
        int position = parameter.matches("\\d{1,3}") ? Integer.parseInt(parameter) : names.indexOf(parameter);
        checkArgument(
                position >= 0 && position < method.getParameterCount(),
                "{%s} is none of the arguments %s. Their names need the compiler's -parameters, and {0} is the first",
                parameter,
                names);
        return position;
    }

    private static Member property(Class<?> type, String name) {
        checkArgument(!name.isEmpty(), "its key has a dot with no property after it");
        String capitalized = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
        Set<String> getters = Set.of(name, "get" + capitalized, "is" + capitalized);
        Optional<Member> getter = Types.hierarchyOf(type)
                .flatMap(each -> Stream.of(each.getMethods()))
                .filter(method -> getters.contains(method.getName()) && method.getParameterCount() == 0)
                .filter(method -> method.getReturnType() != void.class && !method.isBridge())
                .filter(Method::trySetAccessible)
                .<Member>map(method -> method)
                .findFirst();
        return getter.or(() -> Stream.of(type.getFields())
                        .filter(field -> field.getName().equals(name) && field.trySetAccessible())
                        .findFirst())
                .orElseThrow(() -> new IllegalArgumentException(
                        type.getName() + " has no public getter or field \"" + name + "\" for its key"));
    }

    private static @Nullable Object read(Member property, Object owner) {
        try {
            return property instanceof Method getter ? Types.read(getter, owner) : ((Field) property).get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private @Nullable String textOf(@Nullable Object value) {
        if (value instanceof Optional<?> optional) {
            return textOf(optional.orElse(null));
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value == null) {
            return null;
        }
        String text = value.toString();
        if (text.startsWith(value.getClass().getName() + "@") && writesIdentity(value.getClass())) {
            throw new ConfigurationException(
                    "Baton's annotation on " + method + " cannot work: " + noText(value.getClass()));
        }
        return text;
    }

    private static boolean writesIdentity(Class<?> type) {
        return Stream.of(type.getMethods())
                .anyMatch(method -> method.getName().equals("toString") && method.getDeclaringClass() == Object.class);
    }

    /** Returns why an object of a class that has no text of its own cannot be a part of a key. */
    public static String noText(Class<?> type) {
        return "a part of its key is a " + type.getTypeName() + ", which has no toString(), so each object would have a"
                + " key of its own. Use one of its properties, such as its id";
    }
}

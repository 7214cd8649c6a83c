package dev.baton.spring.internal.guard;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.guard.InvalidKeyException;
import dev.baton.guard.KeyFunction;
import dev.baton.guard.method.KeyTemplate;
import dev.baton.spring.internal.AnnotatedMethod;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.spel.ExpressionState;
import org.springframework.expression.spel.SpelEvaluationException;
import org.springframework.expression.spel.SpelMessage;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ObjectUtils;

/** A key in SpEL. It is parsed once, from the annotation alone, so an argument's value is never taken for one. */
final class KeyExpression implements KeyFunction {
    private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();

    /** What SpEL reports when it goes through a null. */
    private static final Set<SpelMessage> ON_NULL = Set.of(
            SpelMessage.PROPERTY_OR_FIELD_NOT_READABLE_ON_NULL,
            SpelMessage.METHOD_CALL_ON_NULL_OBJECT_NOT_ALLOWED,
            SpelMessage.CANNOT_INDEX_INTO_NULL_VALUE,
            SpelMessage.OPERATOR_NOT_SUPPORTED_BETWEEN_TYPES);

    private final AnnotatedMethod method;
    private final SpelExpression expression;

    KeyExpression(AnnotatedMethod method, String attribute) {
        this.method = method;
        expression = new SpelExpressionParser().parseRaw(method.text(attribute));
        checkArgument(
                !(expression.getAST() instanceof PropertyOrFieldReference),
                "%s is no key. Put text in single quotes, and # before an argument",
                attribute);
        Set<String> known = new TreeSet<>(method.parameterNames());
        IntStream.range(0, method.method().getParameterCount())
                .forEach(i -> Collections.addAll(known, "p" + i, "a" + i));
        requireKnown(expression.getAST(), known);
    }

    @Override
    public String keyOf(@Nullable Object[] arguments) {
        EvaluationContext context = new MethodBasedEvaluationContext(method, method.method(), arguments, NAMES);
        try {
            String key = expression.getValue(context, String.class);
            List<@Nullable Object> parts =
                    partsOf(expression.getAST(), new ExpressionState(context)).toList();
            // SpEL would write "null", and all callers that lack the part would share a key.
            if (key != null && !key.isEmpty() && !parts.contains(null)) {
                parts.forEach(part -> refuseIdentity(part, key));
                return key;
            }
        } catch (SpelEvaluationException e) {
            if (!ON_NULL.contains(e.getMessageCode()) || !e.getSimpleMessage().contains("null")) {
                throw e;
            }
        }
        throw new InvalidKeyException("The key " + expression.getExpressionString() + " of " + method
                + " is null or empty, or has a part that is null");
    }

    /** Returns the values that a key is joined from. */
    private static Stream<@Nullable Object> partsOf(SpelNode node, ExpressionState state) {
        if (node instanceof Ternary) {
            return partsOf(node.getChild(Boolean.TRUE.equals(node.getChild(0).getValue(state)) ? 1 : 2), state);
        } else if (node instanceof CompoundExpression) {
            return partsOf(node.getChild(0), state);
        } else if (node instanceof OpPlus || node instanceof InlineList) {
            return IntStream.range(0, node.getChildCount())
                    .mapToObj(node::getChild)
                    .flatMap(part -> Stream.concat(partsOf(part, state), Stream.of(part.getValue(state))));
        }
        return Stream.empty();
    }

    /** SpEL would write the object's identity, and two calls for the same thing would have different keys. */
    private void refuseIdentity(@Nullable Object part, String key) {
        if (part != null && key.contains(ObjectUtils.identityToString(part))) {
            throw method.mistake(KeyTemplate.noText(part.getClass()), null);
        }
    }

    private static void requireKnown(SpelNode node, Set<String> known) {
        String text = node.toStringAST();
        checkArgument(!(node instanceof BeanReference), "a key cannot use the bean %s", text);
        checkArgument(
                !(node instanceof VariableReference) || text.equals("#this") || known.contains(text.substring(1)),
                "%s is none of the arguments %s. Their names need the compiler's -parameters",
                text,
                known);
        IntStream.range(0, node.getChildCount()).forEach(i -> requireKnown(node.getChild(i), known));
    }
}

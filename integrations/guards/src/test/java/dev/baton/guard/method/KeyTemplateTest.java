package dev.baton.guard.method;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.ConfigurationException;
import dev.baton.guard.InvalidKeyException;
import java.time.DayOfWeek;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyTemplateTest {
    static class Customer {
        public final String region = "eu";

        public long getNumber() {
            return 42;
        }

        public boolean isKnown() {
            return true;
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Order(String id, Customer customer, Optional<DayOfWeek> day, byte[] signature) {}

    interface Shipping<T> {
        void ship(T order, Object extra);
    }

    interface OrderShipping extends Shipping<Order> {}

    private static KeyTemplate template(String text) {
        return new KeyTemplate(text, Shipping.class.getMethods()[0], OrderShipping.class);
    }

    private static Object[] order(String id, Customer customer, Object extra) {
        return new Object[] {new Order(id, customer, Optional.of(DayOfWeek.MONDAY), new byte[0]), extra};
    }

    @ParameterizedTest
    @CsvSource({
        "everyone, everyone",
        "order:{order.id}, order:{extra}$1",
        "{order.customer.number}/{order.customer.known}/{order.customer.region}, 42/true/eu",
        "{ 0.day }{1}, MONDAY7"
    })
    void partsAreFilledInAsText(String template, String key) {
        assertThat(template(template).keyOf(order("{extra}$1", new Customer(), 7)))
                .isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource({
        "' ', is empty",
        "order:{order.id, cannot be read",
        "{}, cannot be read",
        "a}b, cannot be read",
        "{oder}, 'none of the arguments [order, extra]'",
        "{2}, none of the arguments",
        "{order.}, a dot with no property",
        "{order.di}, has no public getter",
        "{order.notify}, has no public getter",
        "{order.customer}, has no toString()",
        "{order.signature}, has no toString()",
        "order:#order.id, Write {order}",
        "extra, Write {extra}"
    })
    void mistakeIsFoundBeforeAnyCall(String template, String reason) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> template(template))
                .withMessageContaining(reason);
    }

    @Test
    void nullAnywhereOnTheWayIsRefused() {
        assertThatThrownBy(() -> template("a{order.customer.number}").keyOf(order("7", null, 1)))
                .isInstanceOf(InvalidKeyException.class);
        assertThatThrownBy(() -> template("a{extra}").keyOf(order("7", null, Optional.empty())))
                .isInstanceOf(InvalidKeyException.class);
    }

    @Test
    void objectWithNoTextBehindAWideTypeIsRefused() {
        assertThatThrownBy(() -> template("{extra}").keyOf(order("7", null, new Customer())))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("has no toString()");
    }
}

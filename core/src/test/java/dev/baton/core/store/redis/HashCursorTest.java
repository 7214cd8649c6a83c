package dev.baton.core.store.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.baton.Page;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashCursorTest {
    private static final List<String> FOUND = List.of("c", "é.", "a");

    @Test
    void aStepThatFitsLeadsToTheNextStepOrEnds() {
        assertThat(page(null, FOUND, "96", 3).next()).contains("96");
        assertThat(page("96", List.of(), "12", 3).next()).contains("12");
        assertThat(page("12", FOUND, "0", 3).next()).isEmpty();
    }

    @Test
    void aStepThatIsTooLargeIsRepeatedForTheRestThoughListedFieldsAreGone() {
        Page<String> first = page("96", FOUND, "12", 2);
        String cursor = first.next().orElseThrow();
        Page<String> second = page(cursor, List.of("é.", "a"), "12", 2);

        assertThat(first.items()).containsExactly("a", "c");
        assertThat(HashCursor.parse(cursor).start()).isEqualTo("96");
        assertThat(second.items()).containsExactly("é.");
        assertThat(second.next()).contains("12");
    }

    @Test
    void aRepeatedStepThatEndsElsewhereIsListedFromItsStart() {
        String cursor = page("96", FOUND, "12", 2).next().orElseThrow();

        assertThat(page(cursor, List.of("c", "b", "é."), "44", 3).items()).containsExactly("b", "c", "é.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "18446744073709551616", "1.2", "1.2.", "1.2.A", "1~YQ"})
    void otherTextIsRefused(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HashCursor.parse(text))
                .withMessageContaining("not a cursor");
    }

    private static Page<String> page(String cursor, List<String> found, String endedAt, int max) {
        return HashCursor.parse(cursor).page(found, endedAt, max, name -> name);
    }
}

package dev.baton.console.operator.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CauseTest {
    @Test
    void numbersAndIdsAreLeftOut() {
        Map.of(
                        "no such order 1042", "no such order #",
                        "order ord_9fK2x of ann.b+c@example.co.uk", "order # of #",
                        "tenant deadbeef-dead-beef-dead-beefdeadbeef", "tenant #",
                        "commit abcdefab is gone", "commit # is gone",
                        "Read timed out: 10.0.3.17:5432 at 2026-12-31T07:00:01.5Z", "Read timed out: # at #",
                        "balance -12.50 for [1, 22, 333]", "balance # for [#]",
                        "user-17 at /orders/17/items", "user-# at /orders/#/items",
                        "busy (a later message has its id, \"daily\")", "busy",
                        "software.s3.S3Exception: status 503", "software.s3.S3Exception: status #",
                        "", "")
                .forEach((reason, pattern) ->
                        assertThat(Cause.of(reason, "").reason()).isEqualTo(pattern));
    }

    @Test
    void otherWordsClassesAndRootCausesAreOtherCauses() {
        String wrapper = "java.lang.IllegalStateException: not sent";
        assertThat(List.of(
                        Cause.of(wrapper, ""),
                        Cause.of(
                                wrapper,
                                wrapper
                                        + "\nCaused by: a.B\n\tat a.B.c(B.java:1)\nCaused by: java.net.ConnectException"),
                        Cause.of(
                                wrapper,
                                wrapper + "\nCaused by: a.B\n\tat a.B.c(B.java:1)\nCaused by: java.sql.SQLException"),
                        Cause.of("com.a.Http1Exception", ""),
                        Cause.of("com.a.Http2Exception", ""),
                        Cause.of("column \"name\" is missing", ""),
                        Cause.of("column \"price\" is missing", "")))
                .map(Cause::id)
                .doesNotHaveDuplicates();
        assertThat(Cause.of("a", "a\n\tat X.y(X.java:1)\nCaused by: port 1").id())
                .isEqualTo(Cause.of("a", "a\n\tat Z.y(Z.java:7)\nCaused by: port 22")
                        .id());
    }

    @Test
    void longRunsOfAnyKindAreHandled() {
        for (String unit : List.of("a", "a.", "1", "1, ", "a@", "a@a.", "#-", "f")) {
            assertThat(Cause.of(unit.repeat(4000), "Caused by: " + unit.repeat(4000))
                            .root())
                    .isPresent();
        }
    }
}

package dev.baton.console.operator;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The families that the overview looks at. */
public final class Surveys {
    private Surveys() {}

    /** Returns how to survey each family, under the title of its section in the console. */
    public static Map<String, Supplier<Survey>> of(Operator operator) {
        Map<String, Supplier<Survey>> surveys = new LinkedHashMap<>();
        surveys.put("Queues", operator.queues()::survey);
        surveys.put("Locks", operator.locks()::survey);
        surveys.put("Fleet", operator.fleet()::survey);
        surveys.put("Limits", operator.limits()::survey);
        surveys.put("Stock", operator.stock()::survey);
        surveys.put("Ledgers", operator.ledgers()::survey);
        return surveys;
    }
}

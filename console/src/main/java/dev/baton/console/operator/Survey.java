package dev.baton.console.operator;

import java.util.List;

/**
 * What a bounded look at one family has found, for the overview.
 *
 * @param figures two to four totals, such as how many queues and how many dead letters there are
 * @param isComplete false if the family has more objects than were looked at
 */
public record Survey(List<Figure> figures, List<Concern> concerns, boolean isComplete) {
    /** One total. */
    public record Figure(String label, long value) {}

    public Survey {
        figures = List.copyOf(figures);
        concerns = List.copyOf(concerns);
    }
}

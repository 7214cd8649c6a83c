package dev.baton.console.operator.stock;

import dev.baton.counter.JournalEntry;
import java.util.List;
import java.util.Optional;

/**
 * A page of a journal's entries, newest first. It may be short or empty, and still have a next.
 *
 * @param isCutShort whether it ends here only because the journal has dropped the older entries
 * @param <E> the entries
 */
public record Statement<E extends JournalEntry>(List<E> entries, Optional<String> next, boolean isCutShort) {}

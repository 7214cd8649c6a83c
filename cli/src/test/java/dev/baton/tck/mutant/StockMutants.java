package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in the scripts for inventories. */
final class StockMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "stock is not checked",
                    "STOCK-1 STOCK-2 STOCK-5",
                    "elseif not outcome and is_below(part.units[1], part.quantity) then",
                    "elseif false then",
                    "elseif not outcome and cap\n",
                    "elseif false\n"),
            script(
                    "sold out is told before all have lapsed",
                    "STOCK-3 STOCK-8",
                    "outcome and inventory.more_are_overdue and (-1) or outcome",
                    "outcome"),
            script(
                    "an order can be cancelled in any state",
                    "STOCK-4",
                    "elseif order.state ~= from_state then",
                    "elseif false then"),
            script("records never expire", "STOCK-6", "records[record_key], 'PXAT', expiry", "records[record_key]"),
            script(
                    "a lapsed id stays listed",
                    "STOCK-7",
                    "if #inventory.no_longer_lapsed > 0 then",
                    "if #closed > 0 and #inventory.no_longer_lapsed > 0 then"),
            script("a batch lets only a few lapse", "STOCK-9", "40 + order_count", "40"),
            script("a batch forgets only a few lapses", "STOCK-9", "20 + order_count", "20"),
            script("a joint sale sells an id twice", "STOCK-10", "if (records[key]) then", "if false then"),
            script(
                    "a joint sale checks each order alone",
                    "STOCK-10",
                    "joint[units].quantity > available",
                    "part.quantity > available"),
            script(
                    "an adjustment's id is not remembered",
                    "STOCK-11",
                    "set_record(inventory.records, key, available .. ' ' .. change .. ' ' .. request)",
                    ""),
            script("a count leaves out what is reserved", "STOCK-12", "number)), units[2])", "number)), 0)"),
            script(
                    "an item is corrected before all have lapsed",
                    "STOCK-12",
                    "elseif inventory.more_are_overdue then",
                    "elseif false then"),
            script(
                    "a refund returns again what a partial one has",
                    "STOCK-13",
                    "parts = parts_of(inventory.stock, order.kept or order.basket)",
                    "parts = parts_of(inventory.stock, order.basket)"),
            script(
                    "a partial refund's id is not remembered",
                    "STOCK-13",
                    "set_record(inventory.records, refund_key, refund)",
                    ""),
            script("an extension can shorten", "STOCK-14", "if inventory.now + term > order.time then", "if true then"),
            script("a refund stocks a retired item", "STOCK-15", "units.is_retired and 0 or ", ""),
            script("a cap is not cleared", "STOCK-16", "  purchases.total = 0\n", ""),
            script("every quantity is a plain number", "STOCK-17", " <= 15 and ", " <= 19 and "),
            script(
                    "a listing of items ends with the server's first page",
                    "STOCK-18",
                    "append(reply, page[1])",
                    "append(reply, '0') page[2] = {unpack(page[2], 1, math.min(#page[2], 2 * ARGV[6]))}"),
            script(
                    "a page skips the reservations that lapse with the last one's",
                    "STOCK-19",
                    "if sorts_after(",
                    "if false and sorts_after("),
            script(
                    "a lapse is not in the journal",
                    "STOCK-20",
                    "journal_order(inventory, 'lapse', id, order.buyer, parts)",
                    ""),
            script(
                    "a change to an item misses the journal",
                    "STOCK-21",
                    "inventory.add_journal_entry(inventory.journal, action, id, '', {item})",
                    ""),
            script(
                    "a joint sale misses the journal",
                    "STOCK-22",
                    "not has_cap and not has_open_or_fence",
                    "not has_cap"),
            script("placing orders lets any number lapse", "STOCK-23", "parts_before_entries < 250", "0 >= 0"));

    private StockMutants() {}
}

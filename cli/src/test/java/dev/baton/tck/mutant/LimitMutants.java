package dev.baton.tck.mutant;

import static dev.baton.tck.mutant.Mutant.script;

import java.util.List;

/** Mistakes in the scripts for limiters' reservations, blocks, waiters and batches of several subjects. */
final class LimitMutants {
    static final List<Mutant> ALL = List.of(
            script(
                    "a reservation can be settled again",
                    "LIMIT-12 LIMIT-13",
                    "redis.call('ZREM', reservations_key, record)",
                    ""),
            script("a settlement frees a later window", "LIMIT-26", "elseif limit.mark == mark then", "else"),
            script("a settlement frees what has been refilled", "LIMIT-26", "= reserved - refilled", "= reserved"),
            script(
                    "a settlement frees a sliding window's newest permits",
                    "LIMIT-26",
                    "(i == 1 and permits or 0)",
                    "(i == #found - 1 and permits or 0)"),
            script("a settlement gives nothing back", "LIMIT-37", "elseif unused > 0 then", "elseif false then"),
            script("an overrun is free", "LIMIT-27", "limit.charge(overrun)", ""),
            script("a debt expires early", "LIMIT-27", "if permits > 0 and used + permits > capacity", "if false"),
            script(
                    "every limit is charged the first amount",
                    "LIMIT-28",
                    "charge(request.charged[index])",
                    "charge(request.charged[1])"),
            script("a reservation never lapses", "LIMIT-29", "or 0) + 0 > now", "or 0) + 0 > 0"),
            script("a block is ignored", "LIMIT-30 LIMIT-31", "if duration > blocked_for then", "if false then"),
            script("a block can be shortened", "LIMIT-30", "if duration > blocked_for then", "if true then"),
            script("a waiter is never kept in line", "LIMIT-16 LIMIT-32", "<= patience", "< 0"),
            script(
                    "other clients' waiters are passed over",
                    "LIMIT-33 LIMIT-34",
                    "wanted[index] + values[at + index]",
                    "wanted[index]"),
            script("a silent client keeps its place", "LIMIT-35", "if values[1] <= now then", "if false then"),
            script("a batch of several subjects overwrites foreign keys", "LIMIT-39", "== strings", ">= strings"),
            script(
                    "a batch of several subjects ignores blocks",
                    "LIMIT-39",
                    "and not stored[before + keys_per_part]",
                    ""),
            script(
                    "parts that share a key are both decided",
                    "LIMIT-40",
                    "if charged_keys[keys[index]] then",
                    "if false then"),
            script(
                    "a part whose write fails is allowed",
                    "LIMIT-41",
                    "pcall(charge_each, charge.limits, charge.permits)",
                    "pcall(charge_each, charge.limits, charge.permits) or true"),
            script(
                    "a client cuts short a definition that another needs",
                    "LIMIT-43",
                    "local ends = math.max(",
                    "local ends = (function(own) return own end)("),
            script("a denial names too short a wait", "LIMIT-36", "return ends - now", "return 1"),
            script(
                    "a reservation is not charged",
                    "LIMIT-38 LIMIT-42 WORKER-16",
                    "limit.charge(request.charged[index])",
                    ""));

    private LimitMutants() {}
}

package dev.baton.cli.demo;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.baton.Baton;
import dev.baton.limit.Cost;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import java.time.ZoneId;

/** Requests to the shop: its limits, with some subjects that are refused, and its counters. */
record Traffic(Baton baton, Chores chores) {
    private static final int CALLS_AN_HOUR = 50;

    void start() {
        limitTheApi();
        limitSigningIn();
        limitTheAssistant();
        chores.repeat(ofMillis(500), () -> {
            count("page-views", 1 + Chance.wave(40, ofMinutes(3)));
            count("views:" + Chance.oneOf(Chance.HATS), 1);
        });
    }

    /** One customer has used up the hour, and goes on trying. */
    private void limitTheApi() {
        RateLimiter api = baton.limiter(
                "api", Limit.slidingWindow(CALLS_AN_HOUR, ofHours(1)), Limit.calendarDay(5000, ZoneId.of("UTC")));
        api.tryAcquire("acme", CALLS_AN_HOUR);
        Chance.TENANTS.forEach(tenant -> api.tryAcquire(tenant, Chance.between(1, CALLS_AN_HOUR / 2)));
        chores.repeat(ofSeconds(2), () -> api.tryAcquire("acme"));
        chores.repeat(ofSeconds(20), () -> api.tryAcquire(Chance.oneOf(Chance.TENANTS)));
    }

    /** One address guesses passwords, and another has been blocked for that. */
    private void limitSigningIn() {
        RateLimiter signIn = baton.limiter("sign-in", Limit.tokenBucket(5, ofMinutes(1)));
        chores.repeat(ofHours(1), () -> signIn.blockFor("198.51.100.66", ofHours(2)));
        chores.repeat(ofSeconds(1), () -> {
            signIn.tryAcquire("198.51.100.23");
            signIn.tryAcquire("203.0.113." + Chance.between(1, 40));
        });
    }

    private void limitTheAssistant() {
        RateLimiter assistant = baton.limiter(
                "assistant",
                Limit.fixedWindow(20, ofMinutes(1)),
                Limit.slidingWindow(20_000, ofMinutes(10)).counting("tokens"));
        chores.repeat(
                ofSeconds(2),
                () -> assistant.tryAcquire(
                        Chance.oneOf(Chance.SHOPPERS), Cost.of(1).and("tokens", Chance.between(100, 1200))));
    }

    private void count(String counter, int amount) {
        baton.counter(counter).withExpiry(ofHours(1)).add(amount);
    }
}

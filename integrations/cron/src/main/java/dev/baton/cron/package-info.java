/** Cron expressions for recurring messages. */
@NullMarked
package dev.baton.cron;

import org.jspecify.annotations.NullMarked;

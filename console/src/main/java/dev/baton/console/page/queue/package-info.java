/** The console's pages for queues. Not API. */
@NullMarked
package dev.baton.console.page.queue;

import org.jspecify.annotations.NullMarked;

/** What a framework needs to know about an annotated method: its key, its request, its types and who calls it. */
@NullMarked
package dev.baton.guard.method;

import org.jspecify.annotations.NullMarked;

/** Spring Integration on Baton's locks. */
@NullMarked
package dev.baton.spring.integration;

import org.jspecify.annotations.NullMarked;

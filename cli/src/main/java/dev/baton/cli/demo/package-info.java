/** A made-up hat shop that keeps busy, so that every page of the console has something to show. */
@NullMarked
package dev.baton.cli.demo;

import org.jspecify.annotations.NullMarked;

/**
 * Trials as YAML or JSON files. {@code Documents} turns text into a tree of {@code Value}s that know their lines,
 * {@code Setting}s change the tree, {@link SpecReader} turns it into a trial's description, and {@link SpecWriter} goes
 * back. Every mistake is an {@link io.quorumlab.api.InputException}.
 *
 * <p>A format with keys of its own, such as an experiment or a saved failure, names them to the reader and reads them
 * from the same tree:
 *
 * <pre>{@code
 * Mapping document = Documents.read(path);
 * Protocol<?> protocol = catalog.protocol(document.require("protocol"));
 * long seed = document.get("seed", Units::whole, 1L);
 * TrialSpec spec = new SpecReader(catalog, List.of("protocol", "seed")).read(document, protocol);
 * }</pre>
 */
@NullMarked
package io.quorumlab.internal.spec.file;

import org.jspecify.annotations.NullMarked;

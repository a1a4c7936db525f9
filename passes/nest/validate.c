#include "passes/nest/validate.h"

#include <llvm-c/Analysis.h>
#include <stdio.h>
#include <stdlib.h>

void validate_fail(const struct nest *nest, const char *rule) {
  fprintf(stderr, "stencil: the nest in %s on line %u breaks a rule: %s\n", nest->host_name,
          location_line(nest->location), rule);
  abort();
}

bool validate_outlined(const struct nest *nest) {
  if (!nest->options->validates)
    return true;
  REQUIRE(!LLVMVerifyFunction(nest->body, LLVMPrintMessageAction), "its body is valid IR");
  REQUIRE(!LLVMGetFirstUse(nest->body), "nothing calls its body");
  REQUIRE((int)LLVMCountParams(nest->body) == nest->inputs.count, "its body takes the inputs");
  EACH (phi, nest->outputs)
    REQUIRE(LLVMIsAPHINode(phi) && block_of(phi) == nest->host_exit,
            "an output is a phi of the exit");
  return true;
}

bool validate_normalised(const struct nest *nest) {
  if (!nest->options->validates)
    return true;
  EACH_BLOCK (block, nest->body)
    EACH_INSTRUCTION (at, block)
      if (is_access(at) && !nest_is_private(nest, ir_address(at)))
        REQUIRE(opcode_of(ir_address(at)) == LLVMIntToPtr &&
                    bits_of(address_word(ir_address(at))) == 64,
                "a shared address is an inttoptr of an i64");
  EACH (call, nest->failures)
    REQUIRE(!block_of(call), "the report of a failed assert is in no block");
  return validate_outlined(nest);
}

static bool is_index(int index, int count) {
  return index >= 0 && index < count;
}

static bool is_probe_or_none(const struct nest *nest, int probe) {
  return probe == STENCIL_NONE || is_index(probe, nest->probes.count);
}

static void validate_loops(const struct nest *nest) {
  REQUIRE(nest->band >= 1 && nest->band <= nest->grid && nest->grid <= nest->loops.count,
          "the band is part of the grid, and the grid of the loops");
  REQUIRE(!nest->wavefront || nest->grid == 2, "a wavefront has two loops");
  REQUIRE(nest_root(nest)->preheader == LLVMGetEntryBasicBlock(nest->body),
          "the loop follows the entry block");
  EACH (loop, nest->loops) {
    const struct loop *parent = loop->parent;
    REQUIRE(loop->index == loop_at && (parent ? parent->index < loop_at : !loop_at),
            "one loop holds all others, and parents come first");
    REQUIRE(loop->depth == (parent ? parent->depth + 1 : 0) && loop->depth < STENCIL_MAX_DEPTH,
            "a loop is one deeper than its parent, within the limit");
    REQUIRE(!loop->counter == !loop->count && is_probe_or_none(nest, loop->count_probe),
            "a counter has a count");
    REQUIRE(!loop->rectangular || nest_is_invariant(nest, loop->count),
            "a rectangular loop has an invariant count");
    if (loop->depth >= nest->grid)
      continue;
    REQUIRE(loop->depth == loop_at, "the grid is the first loops, one for each depth");
    REQUIRE(loop->parallel != nest->wavefront, "the grid is parallel, or else a wavefront");
    REQUIRE(!loop->breaks && (loop_at < nest->band ? loop->rectangular : loop_has_extent(loop)),
            "the grid is counted, and the band is rectangular");
  }
}

static void validate_split(const struct nest *nest, const struct split_form *split) {
  REQUIRE(split->terms.count <= STENCIL_MAX_TERMS, "an address has few enough terms");
  EACH (term, split->terms) {
    REQUIRE(is_probe_or_none(nest, term.probe) && is_probe_or_none(nest, term.bounded_by - 1),
            "the probe of a term exists");
    REQUIRE(term.ranged ? term.low <= term.high : term.probe != STENCIL_NONE,
            "a term has a range or a probe");
  }
}

static void validate_access(const struct nest *nest, const struct access *access) {
  const struct array *array = access->array;
  REQUIRE(nest_access(nest, access->instruction) == access &&
              access->is_write == (opcode_of(access->instruction) == LLVMStore),
          "an access is its load or store");
  REQUIRE(access->loop == nest_loop_of(nest, block_of(access->instruction)),
          "an access is in its innermost loop");
  REQUIRE(access->is_write ? array->is_written : array->is_read, "an array knows how it is used");
  REQUIRE(access->address || array->object_size >= access->size,
          "an access without an address lies within a variable");
  validate_split(nest, &access->split);
  EACH (subscript, access->subscripts)
    validate_split(nest, &subscript.split);
  REQUIRE(access->guards.count <= STENCIL_MAX_GUARDS, "an access has few enough guards");
  uint32_t guarded = 0;
  EACH (guard, access->guards) {
    REQUIRE(is_index(guard, nest->probes.count), "the probe of a guard exists");
    REQUIRE(!(guarded & nest->probes.items[guard].mask), "guards have disjoint masks");
    guarded |= nest->probes.items[guard].mask;
  }
}

static void validate_tables(const struct nest *nest) {
  REQUIRE(nest->private_count <= STENCIL_MAX_PRIVATE, "there are few enough private arrays");
  EACH (array, nest->arrays)
    REQUIRE(array->index == array_at && array->private_index < nest->private_count,
            "the arrays are numbered");
  EACH (probe, nest->probes)
    EACH (load, probe.loads)
      REQUIRE((load->frozen || nest_foresees(nest, load->instruction)) && !load->is_write,
              "what a probe reads is frozen or foreseen");
  EACH (hazard, nest->hazards)
    REQUIRE(is_index(hazard.probe, nest->probes.count), "the probe of a hazard exists");
  EACH (cover, nest->covers)
    REQUIRE(is_index(cover.read, nest->accesses.count) &&
                is_index(cover.write, nest->accesses.count) &&
                !nest->accesses.items[cover.read]->is_write &&
                nest->accesses.items[cover.write]->is_write,
            "a write covers a read");
  EACH (result, nest->results) {
    REQUIRE(is_index(result->word, nest->state_words) && result->flags_word < nest->state_words,
            "a result lies within the state");
    REQUIRE(!result->ordered || nest->ordered, "an ordered result orders the nest");
  }
}

void validate_description(const struct nest *nest) {
  if (!nest->options->validates)
    return;
  validate_outlined(nest);
  validate_loops(nest);
  EACH (access, nest->accesses) {
    REQUIRE(access->index == access_at, "the accesses are numbered");
    validate_access(nest, access);
  }
  validate_tables(nest);
}

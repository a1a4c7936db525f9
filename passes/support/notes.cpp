#include "passes/support/notes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace {

constexpr unsigned alignment = 4, value_field = 4;

Constant *padded(LLVMContext &context, std::string bytes) {
  bytes.resize(alignTo(bytes.size(), alignment));
  return ConstantDataArray::getString(context, bytes, false);
}

Constant *note_for(const Module &module, const std::string &name, Constant *value) {
  IRBuilder<> builder(module.getContext());
  uint64_t size = module.getDataLayout().getTypeAllocSize(value->getType());
  return ConstantStruct::getAnon({builder.getInt32(name.size() + 1), builder.getInt32(size),
                                  builder.getInt32(1), padded(module.getContext(), name + '\0'),
                                  value});
}

GlobalVariable *add_note(Module &module, const char *name, Constant *value) {
  Constant *contents = note_for(module, name, value);
  auto *note = new GlobalVariable(module, contents->getType(), true, GlobalValue::PrivateLinkage,
                                  contents, "stencil.note");
  note->setSection(".note.stencil");
  note->setAlignment(Align(alignment));
  note->setNoSanitizeMetadata();
  appendToCompilerUsed(module, {note});
  return note;
}

} // namespace

void notes_add_bytes(LLVMModuleRef module, const char *name, const char *bytes, size_t count) {
  add_note(*unwrap(module), name, padded(unwrap(module)->getContext(), {bytes, count}));
}

void notes_add_distance(const char *name, LLVMValueRef function) {
  auto *target = unwrap<Function>(function);
  IRBuilder<> builder(target->getContext());
  GlobalVariable *note = add_note(*target->getParent(), name, builder.getInt32(0));
  Value *place = builder.CreateConstInBoundsGEP2_32(note->getValueType(), note, 0, value_field);
  Constant *distance =
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(target, builder.getInt64Ty()),
                           ConstantExpr::getPtrToInt(cast<Constant>(place), builder.getInt64Ty()));
  note->setInitializer(
      note_for(*target->getParent(), name, ConstantExpr::getTrunc(distance, builder.getInt32Ty())));
}

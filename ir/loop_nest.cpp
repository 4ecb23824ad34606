#include "ir/loop_nest.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

void ir_visit_blocks_in_loops(LLVMValueRef function, ir_loop_visitor *visit, void *user)
{
    llvm::Function &body = *llvm::unwrap<llvm::Function>(function);
    const llvm::DominatorTree dominators(body);
    const llvm::LoopInfo loops(dominators);
    for (const llvm::BasicBlock &block : body) {
        const llvm::Loop *loop = loops.getLoopFor(&block);
        const llvm::Loop *outer = loop ? loop->getParentLoop() : nullptr;
        if (loop)
            visit(user, llvm::wrap(&block), llvm::wrap(loop->getHeader()),
                  outer ? llvm::wrap(outer->getHeader()) : nullptr);
    }
}

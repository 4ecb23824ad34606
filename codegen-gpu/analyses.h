/* LLVM's analyses of a function's loops, for the passes that are written in C++. */
#ifndef IOC_CODEGEN_GPU_ANALYSES_H
#define IOC_CODEGEN_GPU_ANALYSES_H

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

struct LoopAnalyses {
    llvm::Function &code;
    llvm::DominatorTree dominators{code};
    llvm::LoopInfo loops{dominators};
    llvm::AssumptionCache assumptions{code};
    llvm::TargetLibraryInfoImpl known_functions{code.getParent()->getTargetTriple()};
    llvm::TargetLibraryInfo library{known_functions};
    llvm::ScalarEvolution evolution{code, library, assumptions, dominators, loops};
};

inline bool follows_from_memory(const llvm::SCEV *value)
{
    return llvm::SCEVExprContains(value, [](const llvm::SCEV *part) {
        const auto *unknown = llvm::dyn_cast<llvm::SCEVUnknown>(part);
        return unknown && llvm::isa<llvm::LoadInst>(unknown->getValue());
    });
}

#endif

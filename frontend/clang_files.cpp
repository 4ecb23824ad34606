#include "frontend/clang_files.h"

#include "frontend/limits.h"

extern "C" {
#include "support/decode.h"
}

namespace
{

namespace vfs = llvm::vfs;
using OpenFile = llvm::ErrorOr<std::unique_ptr<vfs::File>>;

/* Clang prints an error code's message after "cannot open file 'NAME': ". */
class Refusals : public std::error_category
{
    std::vector<std::string> reasons;

  public:
    const char *name() const noexcept override
    {
        return "ioc";
    }

    std::string message(int code) const override
    {
        return reasons[code - 1];
    }

    std::error_code add(std::string reason)
    {
        reasons.push_back(std::move(reason));
        return {static_cast<int>(reasons.size()), *this};
    }
};

class DecodedFile : public vfs::File
{
    vfs::Status about;
    text contents;

  public:
    DecodedFile(const vfs::Status &original, text decoded)
        : about(vfs::Status::copyWithNewSize(original, decoded.length)), contents(decoded)
    {
    }

    ~DecodedFile() override
    {
        text_free(&contents);
    }

    llvm::ErrorOr<vfs::Status> status() override
    {
        return about;
    }

    llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &name,
                                                                 int64_t /*size*/,
                                                                 bool /*terminated*/,
                                                                 bool /*is_volatile*/) override
    {
        return llvm::MemoryBuffer::getMemBufferCopy({contents.bytes, contents.length}, name);
    }

    std::error_code close() override
    {
        return {};
    }
};

class SourceFiles : public vfs::ProxyFileSystem
{
    const clang_job &job;
    Refusals refusals;

    /* Opening a pipe would block, so its kind is asked first. */
    OpenFile open(const llvm::Twine &path)
    {
        const llvm::ErrorOr<vfs::Status> about = status(path);
        if (!about)
            return about.getError();
        if (about->isDirectory())
            return std::make_error_code(std::errc::is_a_directory);
        if (!about->isRegularFile() && path.str() != "/dev/null")
            return refusals.add("it is a device or a pipe, not a file");
        if (about->getSize() > static_cast<uint64_t>(LIMIT_SOURCE_MIB) << 20)
            return refusals.add("its size is over the limit of " +
                                std::to_string(LIMIT_SOURCE_MIB) + " MiB");
        return ProxyFileSystem::openFileForRead(path);
    }

  public:
    explicit SourceFiles(const clang_job &job) : ProxyFileSystem(vfs::getRealFileSystem()), job(job)
    {
    }

    OpenFile openFileForRead(const llvm::Twine &path) override
    {
        OpenFile file = open(path);
        if (!file)
            return file;
        const llvm::ErrorOr<vfs::Status> about = (*file)->status();
        if (!about)
            return about.getError();
        const auto bytes = (*file)->getBuffer(path, -1, false, true);
        if (!bytes)
            return bytes.getError();
        text decoded = {};
        const char *problem =
            decode_text((*bytes)->getBufferStart(), (*bytes)->getBufferSize(), &decoded);
        auto result = std::make_unique<DecodedFile>(*about, decoded);
        if (problem)
            return refusals.add(problem);
        return std::unique_ptr<vfs::File>(std::move(result));
    }

    /* For #embed, which takes the bytes as they are. */
    OpenFile openFileForReadBinary(const llvm::Twine &path) override
    {
        OpenFile file = open(path);
        if (file)
            job.on_include(job.user, path.str().c_str());
        return file;
    }
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> clang_files_create(const clang_job &job)
{
    return llvm::makeIntrusiveRefCnt<SourceFiles>(job);
}

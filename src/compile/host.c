/* Builds shared libraries with the system's C compiler. A cached one is found without starting a process. */
#include "base/error.h"
#include "base/util.h"
#include "compile/cache.h"
#include "compile/command.h"
#include "compile/flags.h"
#include "compile/messages.h"
#include "compile/variables.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *product_of(const Unit *unit) { return unit->preprocess ? "model.i" : "kernel.so"; }

static bool is_program(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode) && access(path, X_OK) == 0;
}

/* Searches as a shell would. The result is absolute, because the compiler runs in another folder. */
static bool find_program(const char *name, Path *found, struct stat *status)
{
    const char *folders = environment("PATH") ? environment("PATH") : "/usr/local/bin:/usr/bin:/bin";
    *found = path_of("%s", name);
    bool exists = strchr(name, '/') && is_program(name, status);
    while (!exists && !strchr(name, '/') && *folders) {
        const size_t length = strcspn(folders, ":");
        *found = path_of("%.*s%s%s", (int)length, folders, length ? "/" : "", name);
        exists = is_program(found->text, status);
        folders += length + (folders[length] == ':');
    }
    Path here;
    if (exists && found->text[0] != '/' && getcwd(here.text, sizeof here.text))
        *found = path_of("%s/%s", here.text, found->text);
    return exists;
}

static const char *compiler_variable(void) { return environment("SHOAL_CC") ? "SHOAL_CC" : "CC"; }

/* The variable may hold a path with spaces, or several words such as "ccache gcc". */
static shoal_code find_compiler(Command *compiler, Text *identity)
{
    const char *variable = compiler_variable();
    const char *setting = environment(variable) ? environment(variable) : "cc";
    Path program;
    struct stat status;
    if (find_program(setting, &program, &status))
        command_add(compiler, setting);
    else
        command_add_words(compiler, setting);
    if (compiler->count == 0 || !find_program(compiler->words[0], &program, &status))
        return environment(variable)
                   ? FAIL(SHOAL_ERROR_SYSTEM, "cannot find the C compiler '%s' that %s names", setting,
                          variable)
                   : FAIL(SHOAL_ERROR_SYSTEM,
                          "cannot find the C compiler 'cc': install gcc or clang, or set SHOAL_CC");
    compiler->words[0] = arena_printf(&compiler->arena, "%s", program.text);
    if (!compiler->words[0])
        return FAIL_MEMORY();
    for (int i = 0; i < compiler->count; i++) {
        text_printf(identity, "%s\n", compiler->words[i]);
        if (find_program(compiler->words[i], &program, &status))
            text_printf(identity, "%lld %lld\n", (long long)status.st_size, (long long)status.st_mtime);
    }
    return SHOAL_OK;
}

/* What -march=native depends on: a cache may be shared by the unlike nodes of a cluster. */
static void identify_processor(Text *identity)
{
    static const char *const fields[] = {"vendor_id", "cpu family",      "model",    "flags", "cpu\t",
                                         "Features",  "CPU implementer", "CPU part", "isa"};
    char line[8192];
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) {
        if (gethostname(line, sizeof line) == 0)
            text_printf(identity, "%s\n", line);
        return;
    }
    while (fgets(line, sizeof line, file) && line[0] != '\n')
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            if (!strncmp(line, fields[i], strlen(fields[i])))
                text_printf(identity, "%s", line);
    (void)fclose(file);
}

static void add_flags(const Unit *unit, bool clang, Text *flags)
{
    if (unit->kernel)
        flags_for_host(clang, flags);
    else
        flags_for_model(clang, flags);
    text_printf(flags, " -I. -Iintegrators " UNIT_MAIN " -o %s %s\n", product_of(unit),
                unit->preprocess ? "-E" : flags_for_linking());
}

static shoal_code run_compiler(const Command *compiler, const char *arguments, const char *folder,
                               Text *output, Text *script)
{
    Command command = {0};
    for (int i = 0; i < compiler->count; i++)
        command_add(&command, compiler->words[i]);
    command_add_words(&command, arguments);
    if (script)
        command_quote(&command, script);
    bool succeeded = false;
    const shoal_code code = command_run(&command, folder, output, &succeeded);
    command_free(&command);
    return code == SHOAL_OK && !succeeded ? SHOAL_ERROR_MODEL : code;
}

static shoal_code build(const void *compiler, const Unit *unit, const char *folder, Text *log, Text *script)
{
    Text version = {0}, flags = {0};
    shoal_code code = run_compiler(compiler, "--version", folder, &version, NULL);
    add_flags(unit, strstr(text_get(&version), "clang") != NULL, &flags);
    if (code == SHOAL_OK || code == SHOAL_ERROR_MODEL)
        code = flags.failed ? FAIL_MEMORY() : run_compiler(compiler, text_get(&flags), folder, log, script);
    if (code == SHOAL_OK && access(path_of("%s/%s", folder, product_of(unit)).text, F_OK) != 0)
        code = SHOAL_ERROR_MODEL;
    text_free(&version);
    text_free(&flags);
    return code;
}

static shoal_code load(const Unit *unit, const char *file, void **library)
{
    static const char undefined[] = "undefined symbol: ";
    *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (*library)
        return SHOAL_OK;
    const char *reason = dlerror(), *symbol = strstr(reason, undefined);
    if (symbol && unit->user && !unit->kernel)
        return FAIL(SHOAL_ERROR_MODEL, "%s uses '%s', which it declares but does not define",
                    unit->user->files[0].shown, symbol + strlen(undefined));
    return FAIL(SHOAL_ERROR_SYSTEM,
                "cannot load compiled code (%s); set SHOAL_CACHE_DIR to a folder that allows it", reason);
}

static shoal_code check_stateless(const UserCode *user, const Text *library)
{
    const char *variable = find_zeroed_variable(library);
    if (!variable)
        return SHOAL_OK;
    return FAIL(SHOAL_ERROR_MODEL,
                "%s changes a global or static variable, '%s', which all trajectories would share: "
                "make it local, a state, a parameter, or const",
                user->files[0].shown, variable);
}

/* Close the entry whether or not this succeeds. */
static shoal_code open_entry(const Unit *unit, Entry *entry)
{
    Command compiler = {0};
    Text identity = {0};
    shoal_code code = find_compiler(&compiler, &identity);
    identify_processor(&identity);
    add_flags(unit, false, &identity);
    add_flags(unit, true, &identity);
    if (code == SHOAL_OK) {
        const Toolchain toolchain = {text_get(&identity), product_of(unit), build, &compiler};
        code = identity.failed ? FAIL_MEMORY() : cache_open(unit, &toolchain, entry);
    }
    if (code == SHOAL_ERROR_MODEL)
        code = messages_fail(unit, compiler.words[0], "", text_get(&entry->log));
    text_free(&identity);
    command_free(&compiler);
    return code;
}

/* Frees the unit. */
static shoal_code compile_unit(Unit *unit, Text *warnings, void **library)
{
    Entry entry = {0};
    shoal_code code = open_entry(unit, &entry);
    if (code == SHOAL_OK && unit->user && !unit->kernel)
        code = check_stateless(unit->user, &entry.code);
    if (code == SHOAL_OK && warnings)
        messages_translate(unit, text_get(&entry.log), warnings);
    if (code == SHOAL_OK && library)
        code = load(unit, entry.file.text, library);
    cache_close(&entry);
    unit_free(unit);
    return code;
}

shoal_code compile_model(const UserCode *user, shoal_precision precision, const char *macros, Text *warnings,
                         void **library)
{
    Unit unit = {0};
    unit_of_model(&unit, user, precision, macros);
    return compile_unit(&unit, warnings, library);
}

static shoal_code preprocess(const UserCode *user, shoal_precision precision, bool uncached, Text *text)
{
    Unit unit = {.preprocess = true, .uncached = uncached};
    Entry entry = {0};
    unit_of_model(&unit, user, precision, NULL);
    const shoal_code code = open_entry(&unit, &entry);
    text_append(text, text_get(&entry.code), entry.code.length);
    cache_close(&entry);
    unit_free(&unit);
    return code == SHOAL_OK && text->failed ? FAIL_MEMORY() : code;
}

shoal_code preprocess_model(const UserCode *user, shoal_precision precision, Text *text)
{
    return preprocess(user, precision, false, text);
}

shoal_code preprocess_model_afresh(const UserCode *user, Text *text)
{
    return preprocess(user, SHOAL_F64, true, text);
}

/* With -v, gcc and clang list the folders, indented, under a heading for each kind of name. */
static void take_folders(const char *log, Text *folders)
{
    const char *line = strstr(log, "#include \"...\"");
    while (line && (line = strchr(line, '\n')) && (line[1] == ' ' || line[1] == '#')) {
        line++;
        if (*line == '#')
            text_printf(folders, "<\n");
        else
            text_printf(folders, "%.*s\n", (int)strcspn(line + 1, "\n"), line + 1);
    }
}

shoal_code compile_include_folders(Text *folders)
{
    Command compiler = {0};
    Text identity = {0}, log = {0};
    shoal_code code = find_compiler(&compiler, &identity);
    if (code == SHOAL_OK)
        code = run_compiler(&compiler, "-E -v -x c /dev/null", ".", &log, NULL);
    take_folders(text_get(&log), folders);
    text_free(&log);
    text_free(&identity);
    command_free(&compiler);
    /* A compiler that fails is reported when it meets the model. */
    return folders->failed ? FAIL_MEMORY() : code == SHOAL_ERROR_MODEL ? SHOAL_OK : code;
}

bool compile_forces_include(void)
{
    const char *setting = environment(compiler_variable());
    return setting && (strstr(setting, "-include") || strstr(setting, "-imacros"));
}

shoal_code check_precision(const Recipe *recipe, Text *notices)
{
    if (!recipe->user || recipe->precision != SHOAL_F32)
        return SHOAL_OK;
    Text warnings = {0};
    const shoal_code code = compile_model(recipe->user, SHOAL_F32, NULL, &warnings, NULL);
    if (notices)
        messages_note_promotions(text_get(&warnings), notices);
    text_free(&warnings);
    return code == SHOAL_OK ? code : FAIL(code, "in f32, %s", shoal_error_message());
}

shoal_code compile_for_host(const Recipe *recipe, Text *notices, void **library)
{
    TRY(check_precision(recipe, notices));
    Unit unit = {0};
    unit_of_kernel(&unit, recipe, recipe->user);
    return compile_unit(&unit, NULL, library);
}

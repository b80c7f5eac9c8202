import { explainFailure } from '../../catalog/code-modules/build-failure.js';
import { BUILD_STATUSES, type BuildStatus } from '../../catalog/code-modules/code-module.js';
import { isCode } from '../../catalog/code-modules/module-source.js';
import type { CodeModule } from '../../catalog/code-modules/modules.service.js';
import type { Json, JsonObject } from '../../common/json.js';
import type { FullModule } from '../../editing/module-edits.js';
import type { Context } from '../../platform/auth/context.js';
import type { Alert, Analysis } from '../../platform/sandbox/index.js';
import { looksSecret } from '../../platform/secrets/variables.js';
import { AnyJson, AnyObject, Choice, Flag, Id, Int, Name, Nested, Text } from '../http/fields.js';
import { ChangesOf, StoredOf } from '../http/mapped-types.js';
import { AcceptsEcho } from '../http/read-dto.js';
import { ANY_LENGTH, CreatedAt, PageOf, ReadRevision, Revision, UpdatedAt } from './common.dto.js';
import { CreateToolDto, ToolDto, toToolDto } from './tools.dto.js';

const optional = true;
const AN_EXAMPLE = 'def add(a: int, b: int) -> int:\n    """Add two numbers."""\n    return a + b\n';

export class ModulePath {
  @Id("The module's id.") moduleId!: number;
}

@AcceptsEcho(() => ModuleFileDto)
export class FileDto {
  @Name(
    'Its path inside the module. `.py` files are code, others are data, and `requirements.txt` adds to `requirements`.',
    { max: 1024, example: 'maths.py' },
  )
  name!: string;
  @Text('Its text.', { anyCharacter: true, example: AN_EXAMPLE }) content!: string;
}

@AcceptsEcho(() => ToolDto)
class ModuleToolDto extends ChangesOf(CreateToolDto, ['function']) {
  @ReadRevision() revision?: number | null;

  @Name('The function.', { example: 'add' }) function!: string;
  @Id(
    "One of the module's tools to update. By default the one that has this function, if any does. Give it where the function was renamed.",
    {
      optional,
    },
  )
  id?: number | null;
}

export class CreateModuleDto {
  @Name('Unique in the account.', { example: 'maths' }) name!: string;
  @Flag('Whether modules that depend on it import its files under its name.', { optional, default: false })
  isolated?: boolean | null;
  @Nested(FileDto, 'All of its files.', { list: 1000 }) files!: FileDto[];
  @Text('Lines as in `requirements.txt`: names, extras, versions and markers only.', {
    optional,
    list: 500,
    max: 2000,
  })
  requirements?: string[] | null;
  @Id('The modules that it imports.', { optional, list: 100 }) dependencyIds?: number[] | null;
  @Nested(ModuleToolDto, 'Tools to create or update with it, all or nothing. Those left out stay.', {
    optional,
    list: 500,
    example: [{ function: 'add' }],
  })
  tools?: ModuleToolDto[] | null;
}

class BuildDto {
  @Choice(BUILD_STATUSES, 'While a rebuild installs, or after it fails, the last good version serves.', {
    example: 'READY',
  })
  status!: BuildStatus;
  @Text('Why it failed, in a sentence.', { nullable: true, example: null }) cause!: string | null;
  @Text("pip's output, and the reason for a failure.") log!: string;
}

export class ModuleSummaryDto {
  @Id("The module's id.", { example: 4 }) id!: number;
  @Text('Its name.', { example: 'maths' }) name!: string;
  @Flag('Whether modules that depend on it import its files under its name.') isolated!: boolean;
  @Id('The modules that it imports.', { list: ANY_LENGTH }) dependencyIds!: number[];
  @Int('How many files it has.', { example: 1 }) fileCount!: number;
  @Int('How many tools it has.', { example: 1 }) toolCount!: number;
  @Nested(BuildDto, 'The install of its requirements.') build!: BuildDto;
  @Revision() revision!: number;
  @CreatedAt() createdAt!: Date;
  @UpdatedAt() updatedAt!: Date;
}

export class ModulePageDto extends PageOf(ModuleSummaryDto) {}

export function toModuleSummaryDto(module: CodeModule, toolCount: number): ModuleSummaryDto {
  const {
    id,
    name,
    isolated,
    dependencyIds,
    fileCount,
    buildStatus: status,
    buildLog: log,
    createdAt,
    updatedAt,
  } = module;
  return {
    id,
    name,
    isolated,
    dependencyIds,
    fileCount,
    toolCount,
    build: { status, cause: status === 'FAILED' ? explainFailure(log) : null, log },
    revision: module.revision,
    createdAt,
    updatedAt,
  };
}

class ToolNameDto {
  @Id("The tool's id.", { example: 7 }) id!: number;
  @Text('Its name.', { example: 'add' }) name!: string;
}

class ModuleFileDto extends StoredOf(FileDto) {
  @Choice(['CODE', 'DATA'], 'Whether it is Python.') type!: 'CODE' | 'DATA';
  @Nested(ToolNameDto, 'The tools whose function it defines.', { list: ANY_LENGTH })
  usedByTools!: ToolNameDto[];
  @CreatedAt() createdAt!: string;
  @UpdatedAt() updatedAt!: string;
}

class AlertDto {
  @Choice(['ERROR', 'WARNING'], 'An error blocks saving.', { example: 'WARNING' })
  severity!: Alert['severity'];
  @Text(
    'Such as `syntax_error`, `invalid_requirement`, `missing_requirement`, `missing_name`, `undeclared_environment`, `missing_description`, `unsupported_type`, `import_conflict`, `unsupported_guard`, `unfilled_parameter`, `unreachable_tool` or `reserved_name`.',
    { example: 'missing_requirement' },
  )
  code!: string;
  @Text('What is wrong.', { example: 'yaml is imported, but PyYAML is not in the requirements' })
  message!: string;
  @Text('The file.', { example: 'maths.py' }) file!: string;
  @Int('The line.', { example: 2 }) line!: number;
}

export class ModuleDto extends ModuleSummaryDto {
  @Nested(ModuleFileDto, 'Its files.', { list: ANY_LENGTH }) files!: ModuleFileDto[];
  @Text('Its requirements, beside those of `requirements.txt`.', { list: ANY_LENGTH })
  requirements!: string[];
  @Text('All that its build installs: those, and those of `requirements.txt` and of its dependencies.', {
    list: ANY_LENGTH,
  })
  allRequirements!: string[];
  @Nested(ToolDto, 'Its tools.', { list: ANY_LENGTH }) tools!: ToolDto[];
  @Nested(AlertDto, 'Warnings about its code.', { list: ANY_LENGTH, example: [] }) alerts!: AlertDto[];
  @Text('In the reply to a write: the new alerts that it causes in modules that import this one.', {
    list: ANY_LENGTH,
    example: [],
  })
  warnings!: string[];
}

@AcceptsEcho(() => ModuleDto)
export class UpdateModuleDto extends ChangesOf(CreateModuleDto) {
  @ReadRevision() revision?: number | null;
}

const forNew = { omittable: true, requiredIf: ({ moduleId }: Record<string, unknown>) => !moduleId };

export class PreviewModuleDto extends ChangesOf(CreateModuleDto, ['name', 'files']) {
  @Name('Unique in the account. Required for a new module.', { ...forNew, example: 'maths' }) name?: string;
  @Nested(FileDto, 'All of its files. Required for a new module.', {
    ...forNew,
    list: 1000,
    example: [{ name: 'maths.py', content: AN_EXAMPLE }],
  })
  files?: FileDto[];
  @Id('The stored module that these fields would change. Without one, they are those of a new module.', {
    optional,
  })
  moduleId?: number | null;
}

export function toModuleDto(ctx: Context, module: FullModule): ModuleDto {
  const { requirements, allRequirements, tools, alerts, warnings } = module;
  const files = module.files.map((file) => ({
    ...file,
    type: isCode(file.name) ? ('CODE' as const) : ('DATA' as const),
    usedByTools: tools
      .filter(({ definition }) => definition.type === 'PYTHON' && definition.file === file.name)
      .map(({ id, name }) => ({ id, name })),
  }));
  return {
    ...toModuleSummaryDto(module, tools.length),
    files,
    requirements,
    allRequirements,
    tools: tools.map((tool) => toToolDto(ctx, tool)),
    alerts,
    warnings,
  };
}

@AcceptsEcho(() => ModuleDto)
export class AnalyzeModuleDto extends ChangesOf(CreateModuleDto, ['files']) {
  @Nested(FileDto, 'All of its files.', { list: 1000 }) files!: FileDto[];
}

/** The variables that the body's tools declare, where any of them does. */
export function declaredEnvironmentOf({ tools }: AnalyzeModuleDto): string[] | undefined {
  const lists = (tools ?? []).flatMap(({ environment }) => (environment ? [environment] : []));
  return lists.length > 0 ? lists.flat().map(({ name }) => name) : undefined;
}

class FunctionParameterDto {
  @Text('Its name.', { example: 'a' }) name!: string;
  @AnyObject('JSON Schema, from its hint.', { example: { type: 'integer' } }) schema!: JsonObject;
  @Flag('Whether it has neither a default nor an `Optional` hint.', { example: true }) required!: boolean;
  @Text('From the docstring.') description!: string;
  @Flag('Whether the platform fills it, unseen by the model.') system!: boolean;
  @AnyJson('Its default, where that is a plain value.', { omittable: true }) default?: Json;
}

class ReadVariableDto {
  @Text('Its name.', { example: 'SHOP_TOKEN' }) name!: string;
  @Flag('Whether its name makes it a secret.', { example: true }) secret!: boolean;
  @Flag('Present where the code copes without it.', { omittable: true }) optional?: boolean;
}

class MarkDto {
  @Text("The name that its decorator gives, or else the function's.", { example: 'add' }) name!: string;
  @Flag('Whether its decorator asks for approval.') approval!: boolean;
  @Text("The decorator's guards that Toolyard cannot enforce. With any, its tool starts paused.", {
    list: ANY_LENGTH,
    example: [],
  })
  guards!: string[];
}

class FunctionDto {
  @Text('Its name.', { example: 'add' }) name!: string;
  @Text('Its file.', { example: 'maths.py' }) file!: string;
  @Int('Its line.', { example: 1 }) line!: number;
  @Text('From its decorator, or else its docstring.', { example: 'Add two numbers.' }) description!: string;
  @Nested(FunctionParameterDto, 'Its parameters.', { list: ANY_LENGTH }) parameters!: FunctionParameterDto[];
  @Nested(ReadVariableDto, 'The variables that a call of it may read.', { list: ANY_LENGTH })
  environment!: ReadVariableDto[];
  @Nested(MarkDto, "Present where a framework's decorator, or `class Tools`, makes it a tool.", {
    omittable: true,
  })
  mark?: MarkDto;
  @Flag('Present where its file marks other functions as tools, and not this one.', { omittable: true })
  isHelper?: boolean;
}

export class AnalysisDto {
  @Nested(FunctionDto, 'The functions that can become tools.', { list: ANY_LENGTH })
  functions!: FunctionDto[];
  @Nested(ReadVariableDto, 'The variables that the code reads.', { list: ANY_LENGTH })
  environment!: ReadVariableDto[];
  @Nested(AlertDto, 'Errors and warnings, by file and line.', { list: ANY_LENGTH }) alerts!: AlertDto[];
}

export function toAnalysisDto({ functions, environment, alerts }: Analysis): AnalysisDto {
  const show = (variables: Analysis['environment']): ReadVariableDto[] =>
    variables.map(({ name, optional: hasDefault }) => ({
      name,
      secret: looksSecret(name),
      optional: hasDefault || undefined,
    }));
  return {
    functions: functions.map(({ binding: _, mark, ...found }) => ({
      ...found,
      environment: show(found.environment),
      mark: mark && { ...mark, name: mark.name || found.name },
    })),
    environment: show(environment),
    alerts,
  };
}

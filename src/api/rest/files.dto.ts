import { Int, Nested, Text, Time } from '../http/fields.js';
import { A_TIME, ANY_LENGTH, UserId } from './common.dto.js';

const A_FILE_ID = 'file_3f9a1c07b2d84e56a0c1d2e3f4a5b6c7';

export class FilePath {
  @Text("The file's handle.", { max: 100, example: A_FILE_ID }) fileId!: string;
}

export class FileInfoDto {
  @Text('Its handle, which an argument of type `FILE` takes.', { example: A_FILE_ID }) id!: string;
  @Text('Its name.', { example: 'invoice.pdf' }) name!: string;
  @Text('Its media type.', { example: 'application/pdf' }) contentType!: string;
  @Int('In bytes.', { example: 48_213 }) size!: number;
}

export class UploadedFileDto extends FileInfoDto {
  @Text(
    'The session in which it works. Without one it works in direct calls for its user, or else with the same key.',
    {
      nullable: true,
    },
  )
  sessionId!: string | null;
  @Time('When it is deleted, unless a run waits on it.', { example: A_TIME }) expiresAt!: Date;
}

export class UploadQuery {
  @Text('The session in which the file is to work. It may also be a field of the form.', {
    optional: true,
    max: 100,
  })
  sessionId?: string;
  @UserId('In place of a session: the user in whose direct calls it is to work.', { optional: true })
  userId?: string;
}

export const ResultFile = (): PropertyDecorator =>
  Nested(FileInfoDto, 'The file that a binary result, or `bytes` from Python, is kept as for a day.', {
    omittable: true,
  });

export const EmbeddedFiles = (): PropertyDecorator =>
  Nested(FileInfoDto, 'The files of the long `bytes` values inside a Python result, in order.', {
    omittable: true,
    list: ANY_LENGTH,
  });

import { Readable } from 'node:stream';
import { Controller, Get, Header, Param, Post, Query, Req, StreamableFile } from '@nestjs/common';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import { create } from 'content-disposition';
import type { FastifyRequest } from 'fastify';
import type { Context } from '../../platform/auth/context.js';
import { toFileInfo } from '../../run-store/files/file-store.js';
import { HostFiles } from '../../sessions/host-files.js';
import { readUpload } from '../http/file-upload.js';
import { API_PREFIX, Caller, Operation } from '../http/operation.js';
import { readDto } from '../http/read-dto.js';
import { FilePath, UploadedFileDto, UploadQuery } from './files.dto.js';

@ApiTags('Files')
@Controller(`${API_PREFIX}/files`)
export class FilesController {
  constructor(private readonly files: HostFiles) {}

  @Post()
  @ApiBody({
    required: true,
    schema: {
      type: 'object',
      required: ['file'],
      properties: { file: { type: 'string', format: 'binary', examples: ['%PDF-1.7'] } },
    },
  })
  @ApiConsumes('multipart/form-data')
  @Operation('uploadFile', {
    sdk: 'files.upload',
    allow: 'sessions',
    streamsUpload: true,
    changesNothing: true,
    creates: true,
    returns: UploadedFileDto,
    errors: ['not_found'],
    summary: 'Upload a file',
    description:
      'Keeps a file of up to 10 MiB for a day, for tools that take a `FILE`. A `RUNNER` key must name a session. A repeated upload only makes a second handle.',
  })
  async upload(
    @Caller() ctx: Context,
    @Query() query: UploadQuery,
    @Req() { raw }: FastifyRequest,
  ): Promise<UploadedFileDto> {
    const upload = await readUpload(raw);
    const file = await this.files.add(
      ctx,
      upload,
      async () => readDto(UploadQuery, { ...query, ...(await upload.fields) }, 'query') as UploadQuery,
    );
    return { ...toFileInfo(file), sessionId: file.sessionId, expiresAt: file.expiresAt };
  }

  @Get(':fileId')
  // Whatever the file holds, a browser must save it and never show it as a page of this origin.
  @Header('x-content-type-options', 'nosniff')
  @Header('content-security-policy', "sandbox; default-src 'none'")
  @Header('cache-control', 'private, no-store')
  @Operation('downloadFile', {
    sdk: 'files.download',
    allow: 'decide',
    returns: '*/*',
    summary: 'Download a file',
    description:
      "Gives its bytes, name and type, as a download. A `RUNNER` key reaches the files of its agent's sessions. It and an `APPROVER` key also reach those of the runs that they may decide.",
  })
  async download(@Caller() ctx: Context, @Param() { fileId }: FilePath): Promise<StreamableFile> {
    const { name, contentType, size, bytes } = await this.files.open(ctx, fileId);
    return new StreamableFile(Readable.from(bytes, { objectMode: false }), {
      type: contentType,
      length: size,
      disposition: create(name),
    });
  }
}

import { expect, it } from '@jest/globals';
import type { Type } from '@nestjs/common';
import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsArray, IsEmail, IsOptional, Length, ValidateNested } from 'class-validator';
import { ExactNumber } from '../../common/json.js';
import type { InvalidError } from '../../platform/errors/errors.js';
import { AnyJson } from './fields.js';
import { ChangesOf } from './mapped-types.js';
import { readDto } from './read-dto.js';

class PersonDto {
  @ApiProperty() @IsEmail() email!: string;
}

class TeamDto {
  @ApiProperty() @Length(2, 5) name!: string;
  @ApiPropertyOptional({ type: [String] })
  @IsOptional()
  @IsArray()
  @Length(1, 3, { each: true })
  tags?: string[];
  @ApiPropertyOptional({ type: [PersonDto] })
  @IsOptional()
  @IsArray()
  @ValidateNested({ each: true })
  people?: PersonDto[];
  @AnyJson('Anything.', { optional: true }) data?: unknown;
}

function read(dto: Type, body: object) {
  try {
    return readDto(dto, body, 'body');
  } catch (error) {
    return (error as InvalidError).issues.map(({ path, message }) => [path, message]);
  }
}

it("reads a DTO that uses Nest's usual decorators, and leaves exact numbers alone", () => {
  const body = {
    name: 'Shop',
    tags: ['a'],
    people: [{ email: 'a@example.com' }],
    data: [new ExactNumber('1.10')],
  };
  expect(read(TeamDto, body)).toStrictEqual(body);
});

it('says where each problem lies', () => {
  expect(read(TeamDto, { tags: ['a', 'long'], people: [{ email: 'a', $property: 1 }] })).toEqual([
    [['name'], 'name is required'],
    [['tags', 1], 'tags[1] must be shorter than or equal to 3 characters'],
    [['people', 0, 'email'], 'people[0].email must be an email'],
    [['people', 0, '$property'], 'people[0].$property is not a known field'],
  ]);
});

it('lets an update leave a required field out, but not clear it', () => {
  const UpdateDto = ChangesOf(TeamDto);
  expect([read(UpdateDto, { tags: null }), read(UpdateDto, { name: null })]).toEqual([
    { tags: null },
    [[['name'], 'name cannot be null']],
  ]);
});

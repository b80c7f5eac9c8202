// Starts the service with a Nest guard that refuses every request, with the status that its X-Refuse header names.
import { HttpException } from '@nestjs/common';
import { NestApplication } from '@nestjs/core';

const { init } = NestApplication.prototype;
NestApplication.prototype.init = function () {
  this.useGlobalGuards({
    canActivate(context) {
      const status = Number(context.switchToHttp().getRequest().headers['x-refuse']);
      if (status === 403) return false;
      throw new HttpException('Refused by the guard', status);
    },
  });
  return init.call(this);
};
await import('../../dist/src/main.js');

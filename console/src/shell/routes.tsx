import { Navigate, type RouteObject } from 'react-router';
import { ToolsPage } from '../tools/tools-page';
import { CrashPage, NotFoundPage } from './error-pages';
import { Shell } from './shell';

const pages: RouteObject[] = [
  { index: true, element: <Navigate to="/tools" replace /> },
  { path: 'tools', Component: ToolsPage },
  { path: '*', Component: NotFoundPage },
];

export const routes: RouteObject[] = [
  { Component: Shell, children: [{ ErrorBoundary: CrashPage, children: pages }] },
];

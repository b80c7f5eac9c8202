/** A tool's arguments, as JSON Schema. */
export type ParametersSchema = {
  type: 'object';
  properties: Record<string, object>;
  required: string[];
};

type Named = { name: string; description: string };

type McpContent =
  | { type: 'text'; text: string }
  | { type: 'image'; data: string; mimeType: string }
  | { type: 'audio'; data: string; mimeType: string }
  | { type: 'resource'; resource: { uri: string; mimeType: string; blob: string } };

type ResponsesPart =
  | { type: 'input_text'; text: string }
  | { type: 'input_image'; image_url: string }
  | { type: 'input_file'; filename: string; file_data: string };

type Base64<Type> = { type: 'base64'; media_type: Type; data: string };

type AnthropicBlock =
  | { type: 'text'; text: string }
  | { type: 'image'; source: Base64<'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp'> }
  | { type: 'document'; source: Base64<'application/pdf'> };

/** Each provider's shapes, which its official SDK takes as they are. */
export interface Formats {
  openai: {
    tool: { type: 'function'; function: Named & { parameters: ParametersSchema } };
    message: { role: 'tool'; tool_call_id: string; content: string };
  };
  'openai-responses': {
    tool: Named & { type: 'function'; parameters: ParametersSchema; strict: false };
    message: { type: 'function_call_output'; call_id: string; output: string | ResponsesPart[] };
  };
  anthropic: {
    tool: Named & { input_schema: ParametersSchema };
    message: {
      role: 'user';
      content: {
        type: 'tool_result';
        tool_use_id: string;
        content: string | AnthropicBlock[];
        is_error: boolean;
      }[];
    };
  };
  gemini: {
    tool: { functionDeclarations: (Named & { parametersJsonSchema?: ParametersSchema })[] };
    message: {
      role: 'user';
      parts: {
        functionResponse: {
          id?: string;
          name: string;
          response: { output: string } | { error: string };
          parts?: { inlineData: { mimeType: string; data: string } }[];
        };
      }[];
    };
  };
  mcp: {
    tool: Named & {
      title: string;
      inputSchema: ParametersSchema;
      annotations: { readOnlyHint: boolean; destructiveHint?: boolean };
    };
    message: { content: McpContent[]; isError: boolean };
  };
}

export type Format = keyof Formats;

// A model of the AI SDK, tied to a run.
import { gateway, type LanguageModel, type wrapLanguageModel } from "ai";
import { show } from "../../dsl/errors.js";
import type { Run } from "../../dsl/run.js";
import type { CallParams, ProviderResult, ProviderModel, ProviderStream } from "./provider.js";
import type { Reply } from "./replies.js";
import { ProviderRequest, senderOf } from "./request.js";
import { innermostScope } from "./scope.js";
import { failedStream, watchedStream } from "./stream.js";

/** A model keeps the version of its interface, and a name gets the newest. */
type InRun<Model> = Model extends { specificationVersion: infer Version }
  ? Extract<LanguageModel, { specificationVersion: Version }>
  : ReturnType<typeof wrapLanguageModel>;

/**
 * The model, for the SDK's own `generateText`, `streamText` and agents, with the run's signal, `token` events and metering.
 * `tokens: false` mutes it.
 */
export function inRun<Model extends LanguageModel>(
  run: Run,
  model: Model,
  options?: { tokens?: boolean | undefined },
): InRun<Model> {
  if (typeof run?.interrupt !== "function")
    throw new TypeError("inRun takes a node's run and then a model, as in inRun(run, model)");
  return tied(run, model, options?.tokens === false) as InRun<Model>;
}

/** `onReply` is told of each reply as it begins. */
export function tied(
  run: Run,
  given: LanguageModel,
  isQuiet: boolean,
  onReply?: (reply: Reply) => void,
): LanguageModel {
  const model = resolved(given);
  /** Gives nothing if a wrapper around this one has the request in hand. */
  const open = (params: CallParams, isStream: boolean): ProviderRequest | undefined => {
    const sender = senderOf(params, run);
    const request = sender ?? new ProviderRequest(innermostScope(run), model, params, isStream);
    request.isQuiet ||= isQuiet;
    onReply?.(request.reply);
    return sender ? undefined : request;
  };
  const wrapper: ProviderModel = {
    specificationVersion: model.specificationVersion,
    provider: model.provider,
    modelId: model.modelId,
    get supportedUrls() {
      return model.supportedUrls;
    },
    doGenerate(params) {
      const request = open(params, false);
      return request ? generate(model, request) : model.doGenerate(params);
    },
    doStream(params) {
      const request = open(params, true);
      return request ? stream(model, request) : model.doStream(params);
    },
  };
  return wrapper as unknown as LanguageModel;
}

/** A name means what it does to the SDK. */
function resolved(given: LanguageModel): ProviderModel {
  const provider = globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway;
  const model = (typeof given === "string" ? provider.languageModel(given) : given) as unknown as ProviderModel;
  if (typeof model?.doGenerate === "function") return model;
  const what = typeof given === "object" && given !== null ? "an object with no doGenerate" : show(given);
  throw new TypeError(`graphc/ai needs a language model of the AI SDK, and was given ${what}`);
}

async function generate(model: ProviderModel, request: ProviderRequest): Promise<ProviderResult> {
  const params = await request.start();
  let result: ProviderResult;
  try {
    result = await request.unlessAborted(model.doGenerate(params));
    request.modelId = result.response?.modelId;
    result = { ...result, content: result.content.map((part) => request.read(part)) };
  } catch (error) {
    await request.fail(error);
    throw error;
  }
  await request.succeed(result);
  return result;
}

async function stream(model: ProviderModel, request: ProviderRequest): Promise<ProviderStream> {
  let params: CallParams;
  try {
    params = await request.start();
  } catch (error) {
    return { stream: failedStream(error) };
  }
  try {
    const result = await request.unlessAborted(model.doStream(params));
    return { ...result, stream: watchedStream(request, result.stream) };
  } catch (error) {
    await request.fail(error);
    if (request.signal.aborted) return { stream: failedStream(error) };
    throw error;
  }
}

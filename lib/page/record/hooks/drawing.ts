// Feeds the check with what the page draws and shows.
import { eachMember, hookAccessor, hookMethod, type Method } from '../../turns/patch.js';
import type { Recorder } from '../recorder.js';
import { isToolElement } from '../targets.js';

const CALLS = {
  CanvasRenderingContext2D: `fillRect strokeRect clearRect rect roundRect arc arcTo ellipse moveTo lineTo quadraticCurveTo
    bezierCurveTo drawImage putImageData fillText strokeText translate rotate scale transform setTransform`,
  'WebGLRenderingContext WebGL2RenderingContext': `drawArrays drawElements drawArraysInstanced drawElementsInstanced
    bufferData bufferSubData clearColor uniform1f uniform2f uniform3f uniform4f uniform2fv uniform3fv uniform4fv
    uniformMatrix3fv uniformMatrix4fv`,
  GPUQueue: 'writeBuffer',
};
const SETTERS = { CanvasRenderingContext2D: 'fillStyle strokeStyle globalAlpha' };

export function hookDrawing(recorder: Recorder): void {
  const { check } = recorder;
  const hashed = (real: Method): Method =>
    function (...args) {
      if (recorder.isLogging()) check.addCall(args);
      return real.apply(this, args);
    };
  eachMember(CALLS, (owner, member) => hookMethod(owner, member, hashed));
  eachMember(SETTERS, (owner, member) => hookAccessor(owner, member, (_, set) => ({ set: hashed(set) })));

  // An extension changes elements too, but not during a turn.
  const observer = new MutationObserver((records) => {
    if (!recorder.isOpen || !recorder.hasStarted) return;
    for (const record of records) if (!isToolElement(record.target)) check.addText(shownBy(record, recorder));
  });
  observer.observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['class', 'style', 'hidden'],
  });
}

function shownBy({ target, attributeName, addedNodes }: MutationRecord, { secrets }: Recorder): string {
  if (secrets.hasField(target instanceof Element ? target : target.parentElement)) return '';
  if (attributeName)
    return ((target as Element).getAttribute(attributeName) ?? '').replace(/(blob:|https?:)[^")]*/g, '');
  const nodes = addedNodes.length > 0 ? Array.from(addedNodes) : target instanceof Text ? [target] : [];
  const isShown = (node: Node): boolean => !isToolElement(node) && !/^(SCRIPT|STYLE)$/.test(node.nodeName);
  return nodes.map((node) => (isShown(node) ? node.textContent : '')).join('');
}

// The build makes viewer.js from src/viewer.
declare const createViewer: ModuleFactory<{ Viewer: new () => Viewer }>;
export default createViewer;

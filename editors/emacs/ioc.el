;;; ioc.el --- OpenCL C through ioc-lsp and Eglot  -*- lexical-binding: t -*-

(require 'eglot)

(define-derived-mode ioc-opencl-mode c-mode "OpenCL"
  "Major mode for OpenCL C.")

(add-to-list 'auto-mode-alist '("\\.cl\\(h\\|cpp\\)?\\'" . ioc-opencl-mode))
(add-to-list 'eglot-server-programs '(ioc-opencl-mode "ioc-lsp"))
(add-hook 'ioc-opencl-mode-hook #'eglot-ensure)

(provide 'ioc)
;;; ioc.el ends here
